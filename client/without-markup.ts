/** VS Code's labels read `$(name)` as an icon and `[text](target)` as a link, even to a command. */
export function withoutMarkup(text: string): string {
  return text.replaceAll(/([$\]])\(/g, "$1\u200b(");
}
