import ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { itemsOf } from "../../evaluate/lists";
import { copyOf, keyOptions } from "../../evaluate/objects";
import { spanOf, unwrap } from "../../evaluate/syntax";
import type { Cause, Item } from "../../evaluate/values";
import { and, type Guard } from "../../model/guard";
import type { Gap, Name } from "../../model/task";
import { gapOf, type Written } from "../arguments";
import type { PathEntry } from "./blueprint";

export interface PossibleName extends Name {
  readonly when: Guard;
}

const NO_VALUE: Cause = { kind: "missing", reason: "it has no value there" };

/** Reads node names out of a builder's arguments, and notes those that it cannot. */
export class NameReader {
  constructor(
    private readonly run: Interpreter,
    private readonly gaps: Gap[],
    private readonly hides: Gap["hides"],
  ) {}

  one({ value, node }: Written): PossibleName[] {
    return keyOptions(this.run, value).flatMap(({ when, key }) => {
      if (typeof key === "string" && key !== "undefined")
        return { name: key, span: spanOf(node), when };
      // A missing name is half-typed code, or a way through the code that is never taken.
      if (typeof key !== "string" || when === true)
        this.gaps.push(
          gapOf(
            this.hides,
            "the node's name",
            typeof key === "string" ? NO_VALUE : key.cause,
            node,
          ),
        );
      return [];
    });
  }

  list(given: Written): PossibleName[] {
    return writtenItems(this.run, given).flatMap((item) =>
      this.one(item).map((name) => ({ ...name, when: and(name.when, item.when) })),
    );
  }

  pathMap(given: Written): PathEntry[] {
    const { run } = this;
    if (run.options(given.value).every(({ value }) => value.kind !== "object")) {
      return this.list(given).map(({ name, span, when }) => ({
        label: name,
        to: { name, span },
        when,
      }));
    }
    const object = copyOf(run, given.value);
    for (const part of object.open)
      this.gaps.push(gapOf(this.hides, "the path map", part.source.cause, given.node));
    return [...object.properties].flatMap(([label, entries]) =>
      entries.flatMap((entry) =>
        this.one({ value: entry.value, node: entry.expression ?? given.node }).map(
          ({ name, span, when }) => ({
            label,
            to: { name, span },
            when: and(when, entry.when),
          }),
        ),
      ),
    );
  }
}

/** The items of a list, each with its own expression where the list is written out in place. */
export function writtenItems(run: Interpreter, { value, node }: Written): (Item & Written)[] {
  const items = itemsOf(run, value);
  const literal = ts.isExpression(node) ? unwrap(node) : node;
  const isInPlace =
    ts.isArrayLiteralExpression(literal) &&
    literal.elements.length === items.length &&
    !literal.elements.some(ts.isSpreadElement);
  return items.map((item, index) => {
    const origin = item.value.kind === "primitive" ? item.value.origin : undefined;
    return { ...item, node: (isInPlace ? literal.elements[index] : origin) ?? node };
  });
}

export function plainName({ name, span }: Name): Name {
  return { name, span };
}
