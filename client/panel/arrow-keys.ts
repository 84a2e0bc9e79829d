import { nextInDirection, type Point } from "./geometry";

const DIRECTIONS = new Map<string, Point>([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

export function directionOf(event: KeyboardEvent): Point | undefined {
  return DIRECTIONS.get(event.key);
}

/** On an arrow key, focuses the next element that way among those that match `selector`. */
export function moveFocus(event: KeyboardEvent, selector: string): void {
  const direction = directionOf(event);
  const { target, currentTarget } = event;
  if (!direction || !(target instanceof Element) || !(currentTarget instanceof Element)) return;
  event.preventDefault();
  const candidates = currentTarget.querySelectorAll<HTMLElement>(selector);
  nextInDirection(centreOf(target), direction, candidates, centreOf)?.focus();
}

function centreOf(element: Element): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
