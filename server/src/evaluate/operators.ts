import ts from "typescript";
import { and, type Guard, not, or, tested } from "../model/guard";
import type { Literal } from "../model/term";
import { booleanOf, identityOf } from "./choice";
import { isInstance } from "./classes";
import { type Interpreter, isPending } from "./interpreter";
import { LIMITS } from "./limits";
import { hasMember } from "./members";
import type { Shape } from "./shape";
import { derive, enumerate, equalsLiteral } from "./unknowns";
import { isCallable, isNullish, primitive, type Single, type Unknown, type Value } from "./values";

type Calculation = (left: number, right: number) => number;

const ARITHMETIC = new Map<string, Calculation>([
  // The cast in `calculate` is only for the compiler: `+` joins strings as well.
  ["+", (left, right) => left + right],
  ["-", (left, right) => left - right],
  ["*", (left, right) => left * right],
  ["/", (left, right) => left / right],
  ["%", (left, right) => left % right],
  ["**", (left, right) => left ** right],
  ["&", (left, right) => left & right],
  ["|", (left, right) => left | right],
  ["^", (left, right) => left ^ right],
  ["<<", (left, right) => left << right],
  [">>", (left, right) => left >> right],
  [">>>", (left, right) => left >>> right],
]);

const STRING: Shape = { kind: "string" };
const NUMBER: Shape = { kind: "number" };

export function truthiness(run: Interpreter, value: Value): Guard {
  return run.where(value, (single) => {
    if (single.kind === "primitive") return Boolean(single.value);
    return single.kind !== "unknown" || single.isTruthy === true || tested(single.term);
  });
}

export function nullishness(run: Interpreter, value: Value): Guard {
  return run.where(value, (single) =>
    single.kind === "unknown"
      ? or(equalsLiteral(single, undefined), equalsLiteral(single, null))
      : isNullish(single),
  );
}

export function equality(run: Interpreter, left: Value, right: Value): Guard {
  return forPairs(run, left, right, (a, b) => {
    if (a.kind === "primitive" && b.kind === "primitive") return a.value === b.value;
    if (a.kind !== "unknown") return b.kind === "unknown" ? equalsUnknown(run, b, a) : a === b;
    return equalsUnknown(run, a, b);
  });
}

/** Every binary operator that evaluates both sides and assigns nothing. */
export function applyOperator(
  run: Interpreter,
  operator: string,
  left: Value,
  right: Value,
): Value {
  if (operator === ",") return right;
  if (ARITHMETIC.has(operator)) return calculate(run, operator, left, right);
  return run.after([left, right], () => booleanOf(compare(run, operator, left, right)));
}

/** Joins the parts of a template. */
export function concatenate(run: Interpreter, parts: readonly Value[], origin: ts.Node): Value {
  const join = (): Value => {
    // One part that can be any text makes the whole so, and the other parts need not be worked out.
    if (
      parts.some(isPending) &&
      parts.some((part) => part.kind === "unknown" && enumerate(part) === part)
    ) {
      return {
        ...run.unknown(undefined, () => STRING),
        parts: parts.filter((part) => !isPending(part)),
        isTruthy: parts.some((part) => part.kind === "primitive" && part.value !== ""),
      };
    }
    const joined = run.force(
      parts.reduce((text, part) => calculate(run, "+", text, part), primitive("")),
    );
    return joined.kind === "primitive" ? { ...joined, origin } : joined;
  };
  return parts.every(({ kind }) => kind === "primitive") ? join() : run.lazy(join);
}

export function typeOf(run: Interpreter, value: Value): Value {
  return run.each(value, (single) => {
    if (single.kind === "unknown") return { ...derive(single, " typeof"), typeOf: single };
    if (single.kind === "primitive") return primitive(typeof single.value);
    return primitive(isCallable(single) || single.kind === "class" ? "function" : "object");
  });
}

export function operatorText(kind: ts.SyntaxKind): string {
  return ts.tokenToString(kind) ?? "";
}

function compare(run: Interpreter, operator: string, left: Value, right: Value): Guard {
  switch (operator) {
    case "===":
      return equality(run, left, right);
    case "!==":
      return not(equality(run, left, right));
    case "==":
      return looseEquality(run, left, right);
    case "!=":
      return not(looseEquality(run, left, right));
    case "<":
      return isBelow(run, left, right);
    case ">":
      return isBelow(run, right, left);
    case "<=":
      return not(isBelow(run, right, left));
    case ">=":
      return not(isBelow(run, left, right));
    case "in":
      return hasMember(run, right, left);
    case "instanceof":
      return forPairs(run, left, right, (value, type) => isInstance(run, value, type));
    default:
      return run.chance();
  }
}

function looseEquality(run: Interpreter, left: Value, right: Value): Guard {
  const bothNullish = and(nullishness(run, left), nullishness(run, right));
  return or(bothNullish, equality(run, left, right));
}

function equalsUnknown(run: Interpreter, unknown: Unknown, other: Single): Guard {
  if (other.kind === "primitive") return equalsLiteral(unknown, other.value);
  if (other.kind !== "unknown") return run.chance();
  if (other.term === unknown.term) return true;
  const [first, second] = unknown.term.id < other.term.id ? [unknown, other] : [other, unknown];
  return tested(derive(first, " === ", [second]).term);
}

function isBelow(run: Interpreter, left: Value, right: Value): Guard {
  return forPairs(run, left, right, (a, b) => {
    if (a.kind === "primitive" && b.kind === "primitive")
      return (a.value as number) < (b.value as number);
    if (a.kind === "unknown" && b.kind === "unknown") return tested(derive(a, " < ", [b]).term);
    if (a.kind === "unknown" && b.kind === "primitive" && typeof b.value === "number") {
      return tested(a.term, { kind: "below", value: b.value });
    }
    if (b.kind === "unknown" && a.kind === "primitive" && typeof a.value === "number") {
      return tested(b.term, { kind: "above", value: a.value });
    }
    if (a.kind === "unknown" && b.kind === "primitive")
      return tested(derive(a, ` < ${JSON.stringify(b.value)}`).term);
    if (b.kind === "unknown" && a.kind === "primitive")
      return tested(derive(b, ` > ${JSON.stringify(a.value)}`).term);
    return run.chance();
  });
}

function forPairs(
  run: Interpreter,
  left: Value,
  right: Value,
  test: (left: Single, right: Single) => Guard,
): Guard {
  return run.where(left, (a) => run.where(right, (b) => test(a, b)));
}

function calculate(run: Interpreter, operator: string, left: Value, right: Value): Value {
  const compute = (): Value => {
    if (run.options(left).length * run.options(right).length > LIMITS.combinations) {
      return { ...run.unknown(), parts: operator === "+" ? [left, right] : undefined };
    }
    const taken = operator === "-" ? run.options(right).map(({ value }) => value) : [];
    const isOneOfSeveral = [left, right].some((side) => run.force(side).kind === "choice");
    return run.each(left, (a) =>
      run.each(right, (b) => {
        const result = withoutParts(calculateSingles(run, operator, a, b), taken);
        return isOneOfSeveral && result.kind === "primitive"
          ? { ...result, isAssembled: true }
          : result;
      }),
    );
  };
  // Most such results are prompts and counts that decide nothing.
  return left.kind === "primitive" && right.kind === "primitive" ? compute() : run.lazy(compute);
}

function calculateSingles(run: Interpreter, operator: string, left: Single, right: Single): Value {
  if (left.kind === "primitive" && right.kind === "primitive") {
    const result: Literal = ARITHMETIC.get(operator)?.(left.value as number, right.value as number);
    return String(result).length > LIMITS.size
      ? run.unknown(undefined, () => STRING)
      : { ...primitive(result, right.origin), isPresumed: left.isPresumed ?? right.isPresumed };
  }
  const [unknown, other] = left.kind === "unknown" ? [left, right] : [right, left];
  if (unknown.kind !== "unknown") return run.unknown();
  const joinsText =
    operator === "+" && other.kind === "primitive" && typeof other.value === "string";
  const listed = joinsText ? enumerate(unknown, true) : unknown;
  if (listed !== unknown) {
    return unknown === left
      ? calculate(run, operator, listed, right)
      : calculate(run, operator, left, listed);
  }
  const shape = joinsText ? () => STRING : operator === "+" ? undefined : () => NUMBER;
  const side = unknown === left ? "" : "reversed ";
  const result =
    other.kind === "primitive"
      ? derive(unknown, ` ${side}${operator} ${JSON.stringify(other.value)}`, [], shape)
      : derive(
          unknown,
          ` ${side}${operator} `,
          [other.kind === "unknown" ? other : run.unknown()],
          shape,
        );
  const isConversion = operator === "*" && other.kind === "primitive" && other.value === 1;
  const parts =
    operator === "+"
      ? [left, right]
      : operator === "-"
        ? [left]
        : isConversion
          ? unknown.parts
          : undefined;
  const isText =
    joinsText || (operator === "+" && unknown.isTruthy === true && unknown.shape?.() === STRING);
  const isFilled = other.kind === "primitive" && other.value !== "";
  return {
    ...result,
    parts,
    shape: isText ? () => STRING : shape,
    isTruthy: isText && (isFilled || unknown.isTruthy),
  };
}

/** `a + b - a` no longer holds `a`, and neither does `a + b - (a ?? 0)`. */
function withoutParts(sum: Value, taken: readonly Single[]): Value {
  if (sum.kind !== "unknown" || !sum.parts || taken.length === 0) return sum;
  const isTaken = (part: Value): boolean =>
    taken.some((value) => identityOf(value) === identityOf(part));
  const parts = sum.parts.filter((part) => !isTaken(part));
  return { ...sum, parts: parts.map((part) => withoutParts(part, taken)) };
}
