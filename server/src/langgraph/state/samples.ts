import type ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { listOf, newList } from "../../evaluate/lists";
import { newObject, putEntry } from "../../evaluate/objects";
import { itemShape, type LazyShape, presentAlternatives, type Shape } from "../../evaluate/shape";
import {
  type ListValue,
  Native,
  type ObjectValue,
  primitive,
  type Value,
} from "../../evaluate/values";

/** Containers within containers that a sample has. */
const DEPTH = 3;

const KEY = "sample key";

/** An item whose every member is a constant, so that whatever is made its key can be compared. */
export class KeyedItem extends Native {
  override member(key: string): Value | undefined {
    return key === "then" ? undefined : primitive(key);
  }
}

export function collectionOf(shape: Shape): ListValue["collection"] | undefined {
  if (shape.kind === "list") return "array";
  const name = shape.kind === "named" ? shape.name : undefined;
  return name === "Set" ? "set" : name === "Map" ? "map" : undefined;
}

/** The keys of a record's type, with one that stands for those it does not list. */
export function membersOf(shape: Shape): ReadonlyMap<string, LazyShape> {
  if (shape.kind !== "object") return new Map();
  return shape.rest ? new Map([...shape.members, [KEY, shape.rest]]) : shape.members;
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
    const held = sampleOf(run, itemShape(shape), onChange, depth + 1);
    const item = collection === "map" ? listOf(run, [primitive(KEY), held]) : held;
    // Its length is left open, since a reducer may cut only a long list.
    const items = [{ value: item, when: true, twice: collection === "array" && run.chance() }];
    return Object.assign(newList(run, items, collection), { onChange });
  }
  const object = newObject(run);
  for (const [key, member] of membersOf(shape))
    putEntry(object, key, { when: true, value: sampleOf(run, member(), onChange, depth + 1) });
  return watched(object, onChange);
}

export function watched(object: ObjectValue, onChange: (node: ts.Node) => void): ObjectValue {
  object.onAssign = (_, assignment) => onChange(assignment);
  object.onChange = onChange;
  return object;
}
