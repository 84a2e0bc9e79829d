/** The documents that the server reads. Other schemes, such as `git:`, are copies of these. */
export const SOURCE_FILES = ["typescript", "typescriptreact", "javascript", "javascriptreact"].map(
  (language) => ({ scheme: "file", language }),
);
