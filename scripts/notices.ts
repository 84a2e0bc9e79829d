import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const IN_PACKAGE = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** The licences of the packages that these bundled files belong to. */
export function noticesFor(root: string, files: readonly string[]): string {
  const folders = new Map(
    files.flatMap((file) => {
      const [folder, name] = IN_PACKAGE.exec(file) ?? [];
      return folder && name ? [[name, join(root, folder)] as const] : [];
    }),
  );
  const notices = [...folders].map(([name, folder]) => {
    const licences = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`# ${name}`, ...licences.map((file) => readFileSync(join(folder, file), "utf8"))].join(
      "\n\n",
    );
  });
  return notices.toSorted().join("\n\n");
}
