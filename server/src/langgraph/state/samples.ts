import type ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { listOf, newList } from "../../evaluate/lists";
import { newObject, putEntry } from "../../evaluate/objects";
import { presentAlternatives, type Shape } from "../../evaluate/shape";
import { certain, type ListValue, primitive, type Value } from "../../evaluate/values";

/** Containers within containers that a sample has. */
const DEPTH = 3;

const KEY = "sample key";

export function collectionOf(shape: Shape): ListValue["collection"] | undefined {
  if (shape.kind === "list") return "array";
  const name = shape.kind === "named" ? shape.name : undefined;
  return name === "Set" ? "set" : name === "Map" ? "map" : undefined;
}

/** A small value of the type. `onChange` is told of each change to it or to a container in it. */
export function sampleOf(
  run: Interpreter,
  type: Shape,
  onChange: (node: ts.Node) => void,
  depth = 0,
): Value {
  const shape = presentAlternatives(type).find((one) => one.kind === "object" || collectionOf(one));
  if (!shape || depth >= DEPTH) return run.unknown();
  if (shape.kind !== "object") {
    const collection = collectionOf(shape);
    const item =
      collection === "map" ? listOf(run, [primitive(KEY), run.unknown()]) : run.unknown();
    return Object.assign(newList(run, [certain(item)], collection), { onChange });
  }
  const object = newObject(run);
  const members = new Map(shape.members);
  if (shape.rest) members.set(KEY, shape.rest);
  for (const [key, member] of members)
    putEntry(object, key, { when: true, value: sampleOf(run, member(), onChange, depth + 1) });
  object.onAssign = (_, assignment) => onChange(assignment);
  return object;
}
