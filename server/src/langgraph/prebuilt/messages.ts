import ts from "typescript";
import { promiseMember } from "../../evaluate/builtins/promises";
import { booleanOf, choose } from "../../evaluate/choice";
import type { Interpreter } from "../../evaluate/interpreter";
import { anyNumberOf, itemAt, itemsOf, newList } from "../../evaluate/lists";
import { copyOf, newObject, objectWithRest, ownValue } from "../../evaluate/objects";
import { excerpt, lastName } from "../../evaluate/syntax";
import { derive, equalsLiteral, unknownMember } from "../../evaluate/unknowns";
import {
  argument,
  type Call,
  type Item,
  Native,
  type ObjectValue,
  type Option,
  type Single,
  type Symbolic,
  UNDEFINED,
  type Unknown,
  type Value,
} from "../../evaluate/values";
import { and, anyOf, type Atom, type Guard, or, substitute, tested } from "../../model/guard";
import { libraryValue } from "../arguments";
import { Command } from "../control";

const TOOL_CALLS = "tool_calls";

/** The library's tests of a message's kind. */
const MESSAGE_TEST =
  /^(?:is(AI|Tool|Human|System|Base)Message|(AI|Tool|Human|System|Base)Message\.isInstance)$/;

const replies = new WeakSet<Single>();

/** A tool's answer that is known to be no `Command`. */
export class ToolMessage extends Native {
  private readonly content: Unknown;

  constructor(run: Interpreter) {
    super();
    this.shape = () => ({ kind: "named", name: "ToolMessage" });
    this.content = run.unknown(undefined, this.shape);
  }

  override member(key: string): Value {
    return promiseMember(this, key) ?? unknownMember(this.content, key);
  }

  override own(run: Interpreter): ObjectValue {
    return copyOf(run, this.content);
  }
}

/** The result of a test such as `isToolMessage`, where it is given the library's own answer. */
export function messageTest({ cause }: Unknown, call: Call): Value | undefined {
  const { run, node, args } = call;
  const isTest =
    cause.specifier?.includes("langchain") && args.length > 0 && ts.isCallExpression(node);
  const match = isTest && MESSAGE_TEST.exec(excerpt(node.expression));
  if (!match) return undefined;
  const wanted = match[1] ?? match[2];
  return booleanOf(
    run.where(argument(call, 0), (given) => {
      if (libraryValue(run, given) instanceof Command) return false;
      if (given.kind === "unknown") {
        // One term for all kinds, so that they exclude each other.
        const kindOf = derive(given, " kind of message");
        return wanted === "Base" ? tested(kindOf.term) : equalsLiteral(kindOf, wanted);
      }
      const kind = given instanceof ToolMessage ? "Tool" : replies.has(given) && "AI";
      return kind ? wanted === kind || wanted === "Base" : run.chance();
    }),
  );
}

/** The calls of one turn of a model. */
export function unknownCalls(run: Interpreter): Unknown {
  return unknownMember(run.unknown(), TOOL_CALLS);
}

/** A model's message, as an object that shows what the code then does to its calls. */
export function watchedReply(run: Interpreter): ObjectValue {
  const calls = newList(run, anyNumberOf(run, unknownCalls(run)));
  const reply = objectWithRest(run, { [TOOL_CALLS]: calls }, run.unknown());
  reply.packageClasses = ["AIMessage", "BaseMessage"];
  replies.add(reply);
  return reply;
}

/** The `tool_calls` among the fields of a message. */
export function callsIn(run: Interpreter, fields: ObjectValue): Item[] {
  const entries = fields.properties.get(TOOL_CALLS);
  return entries ? itemsOf(run, ownValue(run, entries)) : [];
}

/** The calls of the last of these messages, wherever it is an `AIMessage` that the code makes. */
export function callsByHand(run: Interpreter, messages: Value): Option<Item[]>[] {
  const last = choose(
    run.options(messages).map(({ when, value }) => ({
      when,
      value: value.kind === "list" ? itemAt(run, value.items, -1) : value,
    })),
  );
  return run.options(last).flatMap(({ when, value }) => {
    const fields = fieldsByHand(run, value);
    return fields ? { when, value: callsIn(run, fields) } : [];
  });
}

/** When there are two or more. */
export function holdsTwo(calls: readonly Item[]): Guard {
  const repeats = calls.map(
    ({ twice, whole }) => whole?.term.derivation?.operation !== ".slice(0,1)" && twice,
  );
  let [one, two]: [Guard, Guard] = [false, anyOf(repeats)];
  for (const { when } of calls) [one, two] = [or(one, when), or(two, and(one, when))];
  return two;
}

/** Whether the atom asks for a second entry in a message's `tool_calls`. */
export function asksForSecondCall({ term, test }: Atom): boolean {
  const { derivation } = term as Symbolic;
  if (derivation?.key !== "length" || test.kind !== "above" || test.value < 1) return false;
  const list = derivation.base;
  return (list.derivation?.key ?? list.path?.at(-1)) === TOOL_CALLS;
}

/** The guard as it is where no model makes two calls in a turn. */
export function withOneCall(guard: Guard): Guard {
  return substitute(guard, (atom) => (asksForSecondCall(atom) ? false : undefined));
}

/** Nothing where some of them are not known, since those may be the calls. */
function fieldsByHand(run: Interpreter, message: Single): ObjectValue | undefined {
  if (message.kind === "object")
    return message.properties.has(TOOL_CALLS) && !replies.has(message) ? message : undefined;
  if (message.kind !== "unknown" || !message.from) return undefined;
  const { node } = message.cause;
  if (!node || !ts.isNewExpression(node) || message.term.derivation) return undefined;
  if (!lastName(node.expression)?.startsWith("AIMessage")) return undefined;
  const given = run.single(message.from.args[0] ?? UNDEFINED);
  if (given?.kind === "primitive") return newObject(run);
  const isListed =
    given?.kind === "object" && (given.properties.has(TOOL_CALLS) || given.open.length === 0);
  return isListed ? given : undefined;
}
