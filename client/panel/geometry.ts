export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `x` and `y` are its centre. */
export interface Box extends Point, Size {}

export function distance(from: Point, to: Point): number {
  return Math.hypot(to.x - from.x, to.y - from.y);
}

export function leastBy<T>(items: Iterable<T>, cost: (item: T) => number): T | undefined {
  let best: { item: T; cost: number } | undefined;
  for (const item of items) {
    const itemCost = cost(item);
    if (itemCost < (best?.cost ?? Infinity)) best = { item, cost: itemCost };
  }
  return best?.item;
}

/** The item that an arrow key leads to: the nearest one ahead, preferring those straight ahead. */
export function nextInDirection<T>(
  from: Point,
  direction: Point,
  items: Iterable<T>,
  centreOf: (item: T) => Point,
): T | undefined {
  return leastBy(items, (item) => {
    const { x, y } = centreOf(item);
    const ahead = (x - from.x) * direction.x + (y - from.y) * direction.y;
    const aside = Math.abs((x - from.x) * direction.y + (y - from.y) * direction.x);
    return ahead > 1 ? ahead + 2 * aside : Infinity;
  });
}
