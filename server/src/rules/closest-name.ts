import { distance } from "fastest-levenshtein";
import { code } from "./wording";

/** The name that was probably meant, and the sentences that end a message by saying so. */
export interface Guess {
  readonly suggestion?: string;
  readonly hint: string;
}

/** The candidate that `name` is most likely a slip for, if any is near enough. */
export function closestName(name: string, candidates: Iterable<string>): string | undefined {
  const typed = simplified(name);
  // One slip in three letters, and a swapped pair (two edits) from four letters on.
  let nearest = typed.length < 4 ? Math.floor(typed.length / 3) : Math.max(2, typed.length / 3);
  let closest: string | undefined;
  for (const candidate of candidates) {
    const edits = editsBetween(typed, simplified(candidate));
    if (edits > nearest || (edits === nearest && closest !== undefined)) continue;
    nearest = edits;
    closest = candidate;
  }
  return closest;
}

/** The sentence that ends a message with a suggestion, or nothing. */
export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? "" : ` Did you mean ${code(suggestion)}?`;
}

function simplified(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, "");
}

function editsBetween(left: string, right: string): number {
  const edits = distance(left, right);
  // Two edits turn `cost` into `list` as well as into `cots`; only the second is a slip.
  const isShort = Math.min(left.length, right.length) < 6;
  return isShort && edits === 2 && sortedLetters(left) !== sortedLetters(right) ? Infinity : edits;
}

function sortedLetters(name: string): string {
  return name.split("").toSorted().join("");
}
