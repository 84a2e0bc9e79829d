import { type Span, spanHolds } from "../model/span";

/** The items with the shortest span around an offset. */
export function innermost<Item extends { readonly span: Span }>(
  items: readonly Item[],
  file: string,
  offset: number,
): Item[] {
  const around = items.filter(({ span }) => spanHolds(span, file, offset));
  const shortest = around.reduce((least, { span }) => Math.min(least, lengthOf(span)), Infinity);
  return around.filter(({ span }) => lengthOf(span) === shortest);
}

function lengthOf(span: Span): number {
  return span.end - span.start;
}
