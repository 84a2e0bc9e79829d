import ts from "typescript";
import type { Interpreter } from "../../evaluate/interpreter";
import { exactValues } from "../../evaluate/lists";
import { copyOf, putEntry } from "../../evaluate/objects";
import { argumentsOf, dressed, unwrap } from "../../evaluate/syntax";
import {
  argument,
  type Call,
  type EntrySource,
  type ObjectValue,
  type Value,
} from "../../evaluate/values";
import { option, writtenArgument } from "../arguments";
import type { Usage } from "./blueprint";

/** Marks the keys that a graph's result can have, whether or not a run leaves a value in them. */
export class ResultSource implements EntrySource {
  readonly total = true;

  constructor(readonly usage: Usage) {}
}

/** What a run gives the code around the graph, which may pass it to the next run. */
export function resultOfRun(run: Interpreter, usage: Usage, keys: readonly string[]): Value {
  const result = copyOf(run, run.unknown());
  const source = new ResultSource(usage);
  for (const key of keys) putEntry(result, key, { when: true, value: run.unknown(), source });
  return result;
}

/** `state = await graph.invoke({ ...state })`, which a loop runs again with its own result. */
export function feedsItself(call: ts.Node): boolean {
  const { parent } = dressed(call);
  const [given] = argumentsOf(call);
  if (!given || !ts.isBinaryExpression(parent) || !ts.isIdentifier(parent.left)) return false;
  const input = unwrap(given);
  const wholes = ts.isObjectLiteralExpression(input)
    ? input.properties.filter(ts.isSpreadAssignment).map(({ expression }) => unwrap(expression))
    : [input];
  const { text } = parent.left;
  return wholes.some((whole) => ts.isIdentifier(whole) && whole.text === text);
}

/** The output, cut down to the call's `outputKeys`. */
export function picked(output: ObjectValue, call: Call): Value {
  const { run, node } = call;
  const isConfigured = run.single(argument(call, 1))?.kind === "object";
  const keys = isConfigured ? option(run, writtenArgument(call, 1), "outputKeys") : undefined;
  const list = keys && run.single(keys.value);
  if (!keys || list?.kind === "unknown") return output;
  const names = list?.kind === "list" ? exactValues(run, list.items) : undefined;
  if (!names?.every((name) => name.kind === "primitive"))
    return run.unknown({ kind: "data", reason: "its `outputKeys` are no plain list", node });
  for (const key of output.properties.keys())
    if (!names.some(({ value }) => value === key)) output.properties.delete(key);
  return output;
}
