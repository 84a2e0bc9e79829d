export type NonEmpty<Item> = [Item, ...Item[]];

/** The groups, in the order of their first items. */
export function groupBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => unknown,
): NonEmpty<Item>[] {
  const groups = new Map<unknown, NonEmpty<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  return groupBy(items, keyOf).map(([first]) => first);
}

export function unique<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}
