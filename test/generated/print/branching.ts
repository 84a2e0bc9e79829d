import { type Arms, type Condition, valuesOf } from "../plan";
import { block, indent, quote, type Writer } from "./writer";

/** An expression, with the statements that must come before it. */
export interface Code {
  readonly before?: readonly string[];
  readonly value: string;
}

/** The statements of a function that returns the value of the first arm that applies. */
export function returning(writer: Writer, place: string, arms: Arms<Code>): string[] {
  const [first, ...others] = arms.cases;
  if (!first) return finish(arms.otherwise);
  if (first.when.kind === "fails") {
    const attempt = `await attempt(${quote(first.when.label)});`;
    const rest = returning(writer, place, { ...arms, cases: others });
    const handled = `catch ${block(finish(first.value))}`;
    return writer.pick("branching", `${place} try`, [
      [`try ${block([attempt, ...rest])} ${handled}`],
      [`try ${block([attempt])} ${handled}`, ...rest],
    ]);
  }
  const cases = arms.cases.map(({ when, value }) => ({ test: test(writer, place, when), value }));
  const chain = (end: (code: Code) => string[]) =>
    [
      ...cases.map((arm) => `if (${arm.test}) ${block(end(arm.value))}`),
      block(end(arms.otherwise)),
    ].join(" else ");
  const areExpressions = valuesOf(arms).every(({ before = [] }) => before.length === 0);
  const switched = switchedField(arms);
  return writer.spell("branching", place, [
    () => [
      ...cases.map((arm) => `if (${arm.test}) ${statement(finish(arm.value))}`),
      ...finish(arms.otherwise),
    ],
    () => [chain(finish)],
    () => ["let outcome: any;", chain((code) => finish(code, "outcome =")), "return outcome;"],
    areExpressions &&
      (() => {
        const heads = cases.map((arm) => `${arm.test} ? ${arm.value.value} : `);
        return [`return ${heads.join("")}${arms.otherwise.value};`];
      }),
    switched !== undefined && (() => [switchOn(switched, arms)]),
    switched !== undefined && (() => [switchOn(switched, arms)]),
  ]);
}

export function test(writer: Writer, place: string, condition: Condition): string {
  const pick = (...options: string[]) =>
    writer.pick("branching", `${place} ${condition.kind}`, options);
  switch (condition.kind) {
    case "decide":
    case "again":
    case "fails":
      return `${condition.kind}(${quote(condition.label)})`;
    case "equals":
      return equals(writer, place, condition.field, condition.value);
    case "option":
      return option(writer);
    case "urgent":
      return pick("state.urgent", "Boolean(state.urgent)", "!!state.urgent");
    case "high-score":
      return pick("state.score > 5", "5 < state.score");
    case "low-score":
      return pick("state.score < 2", "2 > state.score");
    case "no-items":
      return pick("state.items.length === 0", "!state.items.length", "state.items.length < 1");
    case "many-items":
      return pick("state.items.length > 1", "state.items.length >= 2");
    case "not":
      return condition.operand.kind === "equals"
        ? `state.${condition.operand.field} !== ${quote(condition.operand.value)}`
        : `!(${test(writer, place, condition.operand)})`;
    default: {
      const [left, right] = [condition.left, condition.right].map((it) => test(writer, place, it));
      return `(${left} ${condition.kind === "and" ? "&&" : "||"} ${right})`;
    }
  }
}

/** A flag that is fixed when the program is loaded, as one from the environment is. */
export function option(writer: Writer): string {
  return writer.share('const THOROUGH = decide("thorough");');
}

/** The field that all arms compare with different constants, if there is one. */
export function switchedField(arms: Arms<unknown>): string | undefined {
  const tests = arms.cases.flatMap(({ when }) => (when.kind === "equals" ? [when] : []));
  const fields = new Set(tests.map(({ field }) => field));
  const values = new Set(tests.map(({ value }) => value));
  return fields.size === 1 && values.size === arms.cases.length ? tests[0]!.field : undefined;
}

export function comparedValue(condition: Condition): string {
  return "value" in condition ? condition.value : "";
}

function equals(writer: Writer, place: string, field: string, value: string): string {
  const predicate = `const ${field}Is = (state: { ${field}?: string }, value: string) => state.${field} === value;`;
  return writer.spell("branching", `${place} ${field}`, [
    () => `state.${field} === ${quote(value)}`,
    () => `state.${field} === ${quote(value)}`,
    () => `${quote(value)} === state[${quote(field)}]`,
    () => `${writer.share(predicate)}(state, ${quote(value)})`,
  ]);
}

function switchOn(field: string, arms: Arms<Code>): string {
  const clause = (head: string, code: Code) =>
    code.before?.length ? `${head}: ${block(finish(code))}` : `${head}:\n${indent(finish(code))}`;
  return `switch (state.${field}) ${block([
    ...arms.cases.map(({ when, value }) => clause(`case ${quote(comparedValue(when))}`, value)),
    clause("default", arms.otherwise),
  ])}`;
}

function finish({ before = [], value }: Code, head = "return"): string[] {
  return [...before, `${head} ${value};`];
}

function statement(lines: readonly string[]): string {
  return lines.length === 1 ? lines[0]! : block(lines);
}
