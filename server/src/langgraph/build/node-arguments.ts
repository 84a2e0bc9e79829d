import { copyOf } from "../../evaluate/objects";
import { type Call, primitive, UNDEFINED, type Value } from "../../evaluate/values";
import type { Guard } from "../../model/guard";
import type { Gap } from "../../model/task";
import { supports } from "../../model/version";
import { causeOf, gapOf, mayBeSet, option, type Written, writtenArgument } from "../arguments";
import { readSchema } from "../state/read-schema";
import type { Blueprint, NodePlan } from "./blueprint";
import { NameReader, plainName, writtenItems } from "./names";

/** The nodes of one `addNode` or `addSequence`, in whichever form they are given. */
export function nodeArguments(
  call: Call,
  gaps: Gap[],
): [name: Written, action: Written, options: Written, when: Guard][] {
  const { run } = call;
  const first = writtenArgument(call, 0);
  const none = { value: UNDEFINED, node: call.node };
  const kinds = run.options(first.value).map(({ value }) => value.kind);
  if (call.args.length > 1 || kinds.includes("primitive"))
    return [[first, writtenArgument(call, 1), writtenArgument(call, 2), true]];
  if (kinds.includes("list")) {
    return writtenItems(run, first).map((tuple) => {
      const [name = none, action = name, options = none] = writtenItems(run, tuple);
      return [name, action, options, tuple.when];
    });
  }
  const object = copyOf(run, first.value);
  for (const part of object.open)
    gaps.push(gapOf("nodes", "the set of nodes", part.source.cause, first.node));
  return [...object.properties].flatMap(([name, entries]) =>
    entries.map(
      ({ key = first.node, expression = key, value, when }): [Written, Written, Written, Guard] => [
        { value: primitive(name), node: key },
        { value, node: expression },
        none,
        when,
      ],
    ),
  );
}

export function nodeOptions(plan: Blueprint, options: Written): Partial<NodePlan> {
  const { context, gaps } = plan;
  const { run, version } = context;
  const given = run.single(options.value);
  if (given?.kind === "primitive") return {};
  if (given?.kind === "unknown") {
    gaps.push(gapOf("edges", "the node's options", causeOf(given), options.node));
    return {};
  }
  const [ends, input] = [option(run, options, "ends"), option(run, options, "input")];
  return {
    defer: supports(version, "defer") && mayBeSet(run, option(run, options, "defer")),
    ends: ends && new NameReader(run, gaps, "edges").list(ends).map(plainName),
    input: input && readSchema(context, input),
    errorHandler: errorHandlerIn(plan, options),
    hasTimeout: option(run, options, "timeout") !== undefined,
  };
}

export function errorHandlerIn(plan: Blueprint, options: Written): Value | undefined {
  const { run, version } = plan.context;
  return supports(version, "errorHandler")
    ? option(run, options, "errorHandler")?.value
    : undefined;
}
