import { and, type Guard, not, tested } from "../model/guard";
import type { Literal } from "../model/term";
import { firstOf } from "./choice";
import { LIMITS } from "./limits";
import { ANY, type LazyShape, lazyShape, literalsOf, memberShape, type Shape } from "./shape";
import {
  type Cause,
  type Derivation,
  primitive,
  type Symbolic,
  type Unknown,
  type Value,
} from "./values";

export const DATA: Cause = { kind: "data", reason: "it is known only at run time" };

const SCOPE_ORDER = ["run", "state", "task"] as const;
let lastId = 0;

export function newTerm(parts: Omit<Symbolic, "id" | "fields"> & Partial<Symbolic>): Symbolic {
  return { fields: [], ...parts, id: ++lastId };
}

/** Another value of the same kind. */
export function likeIt(value: Unknown, changes: Pick<Symbolic, "perItem" | "distinct">): Unknown {
  return {
    ...value,
    term: newTerm({
      ...value.term,
      derived: undefined,
      copies: undefined,
      owner: undefined,
      ...changes,
    }),
  };
}

export function shapeOfUnknown(value: Unknown): Shape {
  return value.shape?.() ?? ANY;
}

export function unknownMember(owner: Unknown, key: string): Unknown {
  const term = derivedTerm({ base: owner.term, operation: `.${key}`, others: [], key });
  const shape = owner.shape && lazyShape(() => memberShape(shapeOfUnknown(owner), key));
  return { kind: "unknown", term, cause: owner.cause, shape, from: { owner, args: [] } };
}

/** The result of a pure operation. The same operation on the same terms gives the same term. */
export function derive(
  owner: Unknown,
  operation: string,
  operands: readonly Unknown[] = [],
  shape?: LazyShape,
): Unknown {
  const others = operands.map((operand) => operand.term);
  const term = derivedTerm({ base: owner.term, operation, others });
  return { kind: "unknown", term, cause: owner.cause, shape };
}

export function equalsLiteral(value: Unknown, literal: Literal): Guard {
  if (value.isTruthy && !literal) return false;
  const equals = tested(value.term, { kind: "equals", value: literal });
  if (!value.typeOf) return equals;
  return literal === "undefined"
    ? not(isDefined(value.typeOf))
    : and(isDefined(value.typeOf), equals);
}

export function lengthAbove(list: Unknown, count: number): Guard {
  return tested(unknownMember(list, "length").term, { kind: "above", value: count });
}

/** Where the value stands in its list: like a length, a whole number from zero up. */
export function asPosition({ term, cause }: Unknown): Unknown {
  const position = derivedTerm({
    base: term,
    operation: " position",
    others: [],
    shown: "",
    counts: true,
  });
  return { kind: "unknown", term: position, cause };
}

export function isDefined(value: Unknown): Guard {
  return not(equalsLiteral(value, undefined));
}

/** A choice of its values, where its type lists them. */
export function enumerate(value: Unknown, isPresumed?: true): Value {
  const literals = literalsOf(shapeOfUnknown(value));
  if (!literals || literals.length > LIMITS.combinations) return value;
  const options = literals.map((literal) => ({
    when: equalsLiteral(value, literal),
    value: { ...primitive(literal, value.cause.node), isPresumed },
  }));
  return firstOf(options.slice(0, -1), options.at(-1)?.value ?? value);
}

export function derivedTerm(derivation: Derivation): Symbolic {
  const { base, operation, others, shown, key: member } = derivation;
  const key = others.length > 0 ? `${operation} ${others.map(({ id }) => id).join()}` : operation;
  let term = base.derived?.get(key);
  if (term) return term;
  const all = [base, ...others];
  term = newTerm({
    scope: SCOPE_ORDER.findLast((scope) => all.some((part) => part.scope === scope)) ?? "task",
    text: (base.text + (shown ?? operation + others.map(({ text }) => text).join(", "))).slice(
      0,
      200,
    ),
    fields: others.length > 0 ? [...new Set(all.flatMap(({ fields }) => fields))] : base.fields,
    perItem: all.some(({ perItem }) => perItem),
    path: member === undefined ? undefined : base.path && [...base.path, member],
    owner: member !== undefined || operation.startsWith(".at(") ? base : undefined,
    counts: derivation.counts === true || member === "length" || member === "size",
    derivation,
    copies:
      base.copies && others.length === 0
        ? derivedTerm({ ...derivation, base: base.copies as Symbolic })
        : undefined,
  });
  (base.derived ??= new Map()).set(key, term);
  return term;
}

/** What a package calls it, whether it is imported by name or read from the namespace. */
export function importedName({ term }: Unknown): string {
  return term.derivation?.key ?? term.text;
}
