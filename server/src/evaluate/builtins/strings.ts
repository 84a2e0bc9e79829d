import { GuardTooLarge } from "../../model/guard";
import type { Literal } from "../../model/term";
import { callBack } from "../calls";
import type { Interpreter } from "../interpreter";
import { LIMITS } from "../limits";
import { listOf } from "../lists";
import { Builtin, builtin } from "../natives";
import { derive } from "../unknowns";
import { argument, type Call, Native, type Primitive, primitive, type Value } from "../values";

/** Methods of strings and numbers that depend on nothing but their operands. */
export const PURE_METHODS: ReadonlySet<string> = new Set(
  `at charAt charCodeAt concat endsWith includes indexOf lastIndexOf localeCompare padEnd padStart
   match normalize repeat search toLocaleLowerCase toLocaleUpperCase
   replace replaceAll slice split startsWith substr substring toFixed toLowerCase toString toUpperCase trim trimEnd trimStart`.split(
    /\s+/,
  ),
);

/** A regular expression's text is the user's, so it is matched only where that cannot take long. */
const MATCHED_LENGTH = 100;

export class RegularExpression extends Native {
  constructor(readonly text: string) {
    super();
  }

  override member(key: string): Value | undefined {
    return key === "test" ? builtin((call) => this.test(call)) : undefined;
  }

  private test(call: Call): Value {
    const { run } = call;
    return run.lazy(() =>
      run.each(argument(call, 0), (subject) => {
        if (subject.kind === "unknown") return derive(subject, `.match(${this.text})`);
        const matches =
          subject.kind === "primitive" && applyPure(subject, "search", { ...call, args: [this] });
        return matches && matches.kind === "primitive"
          ? primitive(matches.value !== -1)
          : run.unknown();
      }),
    );
  }

  compileFor(subject: string): RegExp | undefined {
    const end = this.text.lastIndexOf("/");
    const source = this.text.slice(1, end);
    const isSimple = !/\)[*+?{]/.test(source) && source.split(/[*+?{|]/).length <= 4;
    return isSimple && subject.length <= MATCHED_LENGTH
      ? new RegExp(source, this.text.slice(end + 1))
      : undefined;
  }
}

export function regularExpressionClass(): Builtin {
  const make = ({ run, args }: Call): Value => {
    const [source, flags = ""] = args.map((given) => {
      const text = run.single(given);
      return text?.kind === "primitive" ? String(text.value) : null;
    });
    return source && flags !== null ? new RegularExpression(`/${source}/${flags}`) : run.unknown();
  };
  return new Builtin({
    call: make,
    construct: make,
    recognises: (value) => value instanceof RegularExpression,
  });
}

export function stringMember(run: Interpreter, owner: Primitive, key: string): Value {
  const { value } = owner;
  if (typeof value === "string" && (key === "length" || /^\d+$/.test(key))) {
    return primitive(key === "length" ? value.length : value[Number(key)]);
  }
  return PURE_METHODS.has(key)
    ? builtin((call) => applyPure(owner, key, call) ?? run.unknown())
    : run.unknown();
}

function applyPure({ value, origin }: Primitive, method: string, call: Call): Value | undefined {
  const { run, args } = call;
  let isKnown = true;
  const replacer =
    (replace: Value) =>
    (...matched: Literal[]): Literal => {
      const text = run.single(callBack(replace, call, ...matched.map((part) => primitive(part))));
      isKnown &&= text?.kind === "primitive";
      return text?.kind === "primitive" ? text.value : "";
    };
  try {
    const operands: unknown[] = [];
    for (const operand of args.map((given) => run.single(given))) {
      const pattern =
        operand instanceof RegularExpression ? operand.compileFor(String(value)) : undefined;
      if (pattern) operands.push(pattern);
      else if (operand?.kind === "closure" && String(value).length <= MATCHED_LENGTH)
        operands.push(replacer(operand));
      else if (operand?.kind === "primitive" && isSafeOperand(method, operand.value))
        operands.push(operand.value);
      else return undefined;
    }
    const methods = Object(value) as Record<string, (...operands: unknown[]) => Literal | string[]>;
    const result = methods[method]?.(...operands);
    if (!isKnown || String(result).length > LIMITS.size) return undefined;
    return Array.isArray(result)
      ? listOf(
          run,
          result.map((part) => primitive(part, origin)),
        )
      : primitive(result, origin);
  } catch (error) {
    if (error instanceof GuardTooLarge) throw error;
    // Wrong operands, or a pattern that is still being typed.
    return undefined;
  }
}

/** `match` and `search` read a text as a pattern, which could take long. */
function isSafeOperand(method: string, operand: Literal): boolean {
  return method !== "match" && method !== "search" && !(Number(operand) > LIMITS.size);
}
