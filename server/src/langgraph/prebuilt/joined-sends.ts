import { either } from "../../evaluate/choice";
import type { Interpreter } from "../../evaluate/interpreter";
import { narrowItems, newList, repeated } from "../../evaluate/lists";
import type { Item, Single, Value } from "../../evaluate/values";
import { and, anyOf, type Guard, not } from "../../model/guard";
import { Command, PARENT, Send } from "../control";

/**
 * Of a `ToolNode`'s commands for the parent only one arrives. But it first joins all that go to a
 * list of `Send`s into one, without their updates. `more` is when there are several calls.
 */
export function withJoinedSends(run: Interpreter, answers: Item[], more: Guard): Item[] {
  const handoffs = answers.flatMap((answer) =>
    run.options(answer.value).flatMap(({ when, value }) => {
      const sends = sendsToParent(run, value);
      return sends && value instanceof Command
        ? { answer, command: value, sends, when: and(answer.when, when) }
        : [];
    }),
  );
  const [first] = handoffs;
  if (!first) return answers;
  const { node, graph, goto } = first.command.parts;
  const joined = (repeats: boolean): Value => {
    const items = handoffs.flatMap(({ answer, sends, when }) =>
      narrowItems(sends, when).map((send) => repeated(send, repeats && answer.twice)),
    );
    return new Command({ node, graph, goto: goto && { ...goto, value: newList(run, items) } });
  };
  const others = answers.flatMap((answer) => {
    const own = handoffs.filter((handoff) => handoff.answer === answer);
    return narrowItems([answer], not(anyOf(own.map(({ when }) => when))));
  });
  const when = anyOf(handoffs.map((handoff) => handoff.when));
  return [...others, { value: either(more, joined(true), joined(false)), when, twice: false }];
}

function sendsToParent(run: Interpreter, answer: Single): readonly Item[] | undefined {
  if (!(answer instanceof Command) || !answer.parts.graph || !answer.parts.goto) return undefined;
  const graph = run.single(answer.parts.graph.value);
  const goto = run.single(answer.parts.goto.value);
  if (graph?.kind !== "primitive" || graph.value !== PARENT) return undefined;
  // The constructor puts a single target into a list.
  if (goto instanceof Send) return [{ value: goto, when: true, twice: false }];
  const isSend = ({ value }: Item): boolean => run.single(value) instanceof Send;
  return goto?.kind === "list" && goto.items.every(isSend) ? goto.items : undefined;
}
