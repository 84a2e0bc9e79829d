import type { Literal } from "../model/term";
import type { ClassValue } from "./values";

/** As much of a declared type as decides names, keys and routes. */
export type Shape =
  | { readonly kind: "any" | "string" | "number" | "boolean" }
  | { readonly kind: "literal"; readonly value: Literal }
  | { readonly kind: "list"; readonly item: LazyShape }
  | ObjectShape
  | { readonly kind: "function"; readonly result: LazyShape }
  | { readonly kind: "instance"; readonly class: ClassValue }
  /** A type of the language or of a package, such as `Date` or `BaseMessage`. */
  | { readonly kind: "named"; readonly name: string }
  | { readonly kind: "union"; readonly members: readonly Shape[] };

export interface ObjectShape {
  readonly kind: "object";
  readonly members: ReadonlyMap<string, LazyShape>;
  /** The type of every other key, as in a `Record`. */
  readonly rest?: LazyShape | undefined;
  /** A schema enforces it at run time, so there are no other keys. */
  readonly enforced?: boolean;
}

export type LazyShape = () => Shape;

export const ANY: Shape = { kind: "any" };
export const anyShape: LazyShape = () => ANY;

/** Computes once. A type that needs itself to be computed is `any` there. */
export function lazyShape(compute: () => Shape): LazyShape {
  let shape: Shape | undefined;
  return () => {
    if (!shape) {
      shape = ANY;
      shape = compute();
    }
    return shape;
  };
}

export function unionOf(shapes: readonly Shape[]): Shape {
  const members = shapes.flatMap(alternativesOf);
  return members.length === 1 ? (members[0] ?? ANY) : { kind: "union", members };
}

export function optionalShape(shape: Shape): Shape {
  return unionOf([shape, { kind: "literal", value: undefined }]);
}

export function alternativesOf(shape: Shape): readonly Shape[] {
  return shape.kind === "union" ? shape.members : [shape];
}

export function isNullishShape(shape: Shape): boolean {
  return shape.kind === "literal" && (shape.value === undefined || shape.value === null);
}

export function presentAlternatives(shape: Shape): Shape[] {
  return alternativesOf(shape).filter((member) => !isNullishShape(member));
}

/** Its values other than `null` and `undefined`, if they can be listed. */
export function literalsOf(shape: Shape): Literal[] | undefined {
  const values = new Set<Literal>();
  for (const member of presentAlternatives(shape)) {
    if (member.kind === "literal") values.add(member.value);
    else if (member.kind === "boolean") values.add(true).add(false);
    else return undefined;
  }
  return values.size > 0 ? [...values] : undefined;
}

export function memberShape(shape: Shape, key: string): Shape {
  return mapShape(shape, (member) => {
    if (member.kind === "object") return (member.members.get(key) ?? member.rest)?.();
    if (member.kind !== "list") return ANY;
    return key === "length" ? { kind: "number" } : /^\d*$/.test(key) ? member.item() : ANY;
  });
}

export function itemShape(shape: Shape): Shape {
  return mapShape(shape, (member) => (member.kind === "list" ? member.item() : undefined));
}

export function resultShape(shape: Shape): Shape {
  return mapShape(shape, (member) => (member.kind === "function" ? member.result() : ANY));
}

/** Whether two types are the same down to this depth. */
export function areShapesAlike(left: Shape, right: Shape | undefined, depth: number): boolean {
  if (left === right || depth < 0) return true;
  if (left.kind !== right?.kind || labelOf(left) !== labelOf(right)) return false;
  const [mine, theirs] = [partsOf(left), partsOf(right)];
  const below = left.kind === "union" ? depth : depth - 1;
  return (
    mine.length === theirs.length &&
    (below < 0 || mine.every((part, index) => areShapesAlike(part(), theirs[index]?.(), below)))
  );
}

function labelOf(shape: Shape): unknown {
  if (shape.kind === "literal") return shape.value;
  if (shape.kind === "instance") return shape.class;
  if (shape.kind === "object") return [shape.enforced, ...shape.members.keys()].join();
  return shape.kind === "named" ? shape.name : undefined;
}

function partsOf(shape: Shape): LazyShape[] {
  if (shape.kind === "union") return shape.members.map((member) => () => member);
  if (shape.kind === "object")
    return [...shape.members.values(), ...(shape.rest ? [shape.rest] : [])];
  if (shape.kind === "list") return [shape.item];
  return shape.kind === "function" ? [shape.result] : [];
}

function mapShape(shape: Shape, map: (member: Shape) => Shape | undefined): Shape {
  const mapped = presentAlternatives(shape).flatMap((member) => map(member) ?? []);
  return mapped.length > 0 ? unionOf(mapped) : ANY;
}
