import { printable } from "./terminal";

/**
 * Takes up to `most` of something that only adds to the output, such as a finding's fixes. A
 * failure is told on standard error, and costs neither what came before it nor any finding.
 */
export function extras<Item>(what: string, produce: () => Iterable<Item>, most = Infinity): Item[] {
  const items: Item[] = [];
  try {
    for (const item of produce()) if (items.push(item) >= most) break;
  } catch (error) {
    console.error(printable(`superstep: ${what} could not be worked out: ${String(error)}`));
  }
  return items;
}
