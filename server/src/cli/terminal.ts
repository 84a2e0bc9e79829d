/** Control characters but the tab, line separators, and the marks that reorder text. */
const UNPRINTABLE = /(?!\t)[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** One line that a terminal shows and does not obey. Keeps the length, and so the columns. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const point = character.charCodeAt(0);
    // Unicode has a picture for each of the first 32 control characters.
    return point < 0x20 ? String.fromCharCode(0x2400 + point) : "\uFFFD";
  });
}

export function usesColor(): boolean {
  return process.stdout.isTTY === true && process.stdout.hasColors();
}

/** JSON leaves some of those characters as they are; escaped, they mean the same. */
export function jsonText(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replace(UNPRINTABLE, (character) =>
    character === "\n" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
