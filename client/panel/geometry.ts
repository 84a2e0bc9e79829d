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

/** The box by its top left corner. */
export function cornerOf({ x, y, width, height }: Box): Point & Size {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** SVG path data for a start and three points for each cubic curve. */
export function pathOf(curve: readonly Point[]): string {
  const [start, ...rest] = curve.map(({ x, y }) => `${x} ${y}`);
  return `M${start}C${rest.join(" ")}`;
}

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
