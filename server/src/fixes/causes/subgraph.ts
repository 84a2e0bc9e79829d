import ts from "typescript";
import { dressed } from "../../evaluate/syntax";
import { unique } from "../../model/collections";
import type { Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { anyOf, implies, satisfiable } from "../../model/guard";
import { spanKey } from "../../model/span";
import type { TaskWrite } from "../../rules/finding";
import { liveTasks } from "../../rules/live-tasks";
import {
  fittingObjectText,
  inlineObjectText,
  isVariableName,
  keyText,
  layoutOf,
  lineBreak,
  memberText,
} from "../edit/layout";
import { need, needKind, type Patch } from "../edit/patch";
import { freshName, referencesTo, resolved } from "../edit/scope";
import {
  bare,
  enclosingFunction,
  isMethodCall,
  isReference,
  isTypeScript,
  keyOf,
  lastName,
  operandText,
} from "../edit/syntax";
import type { FixContext } from "../fix";
import { takingOff } from "../reducers/child-result";
import type { Problem } from "../remedy";
import { isReturned } from "./callers";
import { changedKeys, isEcho, isNeedless, isUnread, showsAllWrites } from "./echo";
import { leaveOut } from "./passed-state";
import { allowPartialResult } from "./return-types";
import { annotationFor } from "./state-type";
import { narrowSchema } from "./subgraph-schema";

/** A write that a subgraph's output makes. */
export interface HandedBack extends TaskWrite {
  readonly subgraph: Graph;
  readonly invoked: boolean;
}

export function handedBack(writes: readonly TaskWrite[]): HandedBack[] {
  return writes.flatMap((made) => {
    const { carrier } = made.write;
    return carrier?.kind === "subgraph"
      ? [{ ...made, subgraph: carrier.graph, invoked: carrier.invoked }]
      : [];
  });
}

/** Gives the subgraph an output schema of the keys that it writes. */
export function narrowOutput(patch: Patch, made: HandedBack, problem: Problem): void {
  const { context, graph: parent } = problem;
  // Another parent may read what this one does not.
  need([...changedKeys(made.subgraph)].every((key) => !isUnread(parent, key)));
  need(showsAllWrites(made.subgraph) && !isUsedDirectly(patch, made, context));
  const keysOf = (graph: Graph): string[] =>
    (graph.schemas.output ?? graph.schemas.state).keys.filter((key) => changedKeys(graph).has(key));
  narrowSchema(patch, made.subgraph, "output", keysOf, context);
}

/** Gives the subgraph an input schema without the field, so that it hands back only its own part. */
export function narrowInput(patch: Patch, made: HandedBack, { context }: Problem): void {
  const { subgraph, write } = made;
  need(
    showsAllWrites(subgraph) &&
      !dependsOn(subgraph, write.key) &&
      !isUsedDirectly(patch, made, context),
  );
  const keysOf = (graph: Graph): string[] =>
    (graph.schemas.input ?? graph.schemas.state).keys.filter((key) => key !== write.key);
  narrowSchema(patch, subgraph, "input", keysOf, context);
}

/** Leaves the subgraph as it is, and keeps only the changed keys of its result. */
export function filterResult(patch: Patch, made: HandedBack, { graph }: Problem): void {
  const passed = needKind(patch.nodeAt(made.write.span), ts.isExpression);
  if (!patch.isFirstAt(passed)) return;
  const isKnown = showsAllWrites(made.subgraph);
  patch.doubtful ||= !isKnown;
  const keys = keysAt(made, graph);
  // Code that was not followed can write any other key, so only the one that collides is left out.
  const filter = isKnown
    ? filterText(passed, keys, made.subgraph)
    : omittingText(passed, [made.write.key]);
  if (!made.invoked) {
    need(isAlwaysSubgraph(made, graph));
    return callOn(patch, passed, `pipe(${filter})`);
  }
  const fn = enclosingFunction(passed);
  if (fn) allowPartialResult(patch, fn);
  const uses = usesOfResult(passed);
  if (uses.every(isReturned) && !isDestructured(passed)) {
    return callOn(patch, invocation(passed), `then(${filter})`);
  }
  const exits = uses.filter(isReturned);
  need(isKnown && exits.length > 0);
  for (const exit of exits) returnKeys(patch, exit, keys);
}

/** Whether the expression gives no other node something else, as one in a loop over a table can. */
function isAlwaysSubgraph({ write }: HandedBack, graph: Graph): boolean {
  return graph.nodes.every(
    ({ action, subgraph }) => subgraph !== undefined || spanKey(action) !== spanKey(write.span),
  );
}

/** The call itself, or the uses of the variable or the rest element that holds its result. */
function usesOfResult(call: ts.Node): ts.Node[] {
  const holder = dressed(call).parent;
  if (!ts.isVariableDeclaration(holder)) return [call];
  const { name } = holder;
  const whole = ts.isObjectBindingPattern(name)
    ? name.elements.find((it) => it.dotDotDotToken)?.name
    : name;
  return referencesTo(needKind(whole, ts.isIdentifier));
}

function isDestructured(call: ts.Node): boolean {
  const holder = dressed(call).parent;
  return ts.isVariableDeclaration(holder) && !ts.isIdentifier(holder.name);
}

/** Returns the changed keys in place of a result that other code reads too. */
function returnKeys(patch: Patch, result: ts.Node, keys: ResultKeys): void {
  const item = ts.isSpreadAssignment(result.parent) ? result.parent : result;
  const named = ts.isSpreadAssignment(item) ? item.parent.properties.map(keyOf) : [];
  const properties = keys.changed
    .filter((key) => !named.includes(key))
    .map((key) => {
      const value = memberText(result, result.getText(), key);
      const property = `${keyText(result, key)}: ${value}`;
      return keys.sure.includes(key) ? property : `...(${value} !== undefined && { ${property} })`;
    });
  leaveOut(patch, item, properties);
}

/** For a subgraph that needs the field's value: takes that value off what it hands back. */
export function subtractGiven(
  patch: Patch,
  made: HandedBack,
  fields: readonly Field[],
  graph: Graph,
): void {
  const passed = patch.nodeAt(made.write.span);
  if (!patch.isFirstAt(passed)) return;
  const type = isTypeScript(passed) && !hasTypedResult(made.subgraph) ? ": any" : "";
  if (made.invoked) {
    need(usesOfResult(passed).every(isReturned));
    const call = invocation(passed);
    const state = needKind(enclosingFunction(call)?.parameters[0]?.name, ts.isIdentifier).text;
    const name = freshName("result", call);
    return callOn(
      patch,
      call,
      `then((${name}${type}) => (${additionText(call, fields, name, state)}))`,
    );
  }
  need(isReference(passed) && isAlwaysSubgraph(made, graph));
  const [state, config, name] = ["state", "config", "result"].map((it) => freshName(it, passed));
  const end = layoutOf(passed).semicolon;
  const lines = [
    `const ${name}${type} = await ${passed.getText()}.invoke(${state}, ${config})${end}`,
    `return ${additionText(passed, fields, need(name), need(state))}${end}`,
  ].map((line) => lineBreak(passed, 1) + line);
  patch.replace(
    passed,
    `async (${state}${annotationFor(patch, passed, graph)}, ${config}) => {${lines.join("")}${lineBreak(passed)}}`,
  );
}

function additionText(
  at: ts.Node,
  fields: readonly Field[],
  result: string,
  state: string,
): string {
  const additions = fields.map((field) => {
    const [before, after] = takingOff(at, field, state, field.channel.reducer?.kind ?? "append");
    const total = memberText(at, result, field.name);
    // A graph that writes nothing of its output gives `undefined`.
    const guarded = `${result}?.${total.slice(result.length).replace(/^\./, "")}`;
    return `${keyText(at, field.name)}: ${before}${guarded}${after}`;
  });
  return fittingObjectText(at, [`...${result}`, ...additions], 1);
}

interface ResultKeys {
  readonly changed: readonly string[];
  readonly echoed: readonly string[];
  /** The changed keys that the result always has. */
  readonly sure: readonly string[];
}

/** What the results hold that are passed on at one place, which several nodes can share. */
function keysAt({ write }: HandedBack, graph: Graph): ResultKeys {
  const isHere = (other: TaskWrite["write"]): boolean =>
    spanKey(other.span) === spanKey(write.span);
  const tasks = liveTasks(graph).filter(({ writes }) => writes.some(isHere));
  const writes = tasks.flatMap((task) =>
    task.writes.filter(isHere).map((it) => ({ task, write: it })),
  );
  const changed = unique(
    writes.filter((made) => !isNeedless(made, graph)).map((made) => made.write.key),
  );
  const echoed = unique(writes.map((made) => made.write.key)).filter(
    (key) => !changed.includes(key),
  );
  const sure = changed.filter((key) =>
    tasks.every((task) => {
      const passed = task.writes.filter(isHere);
      const own = passed.filter((it) => it.key === key && !isEcho({ task, write: it }));
      // Only a result that has some other key shows that the subgraph ran and gave one.
      const hasOthers = passed.some((it) => it.key !== key && satisfiable(it.when));
      return implies(
        hasOthers ? anyOf(passed.map(({ when }) => when)) : task.finishes,
        anyOf(own.map(({ when }) => when)),
      );
    }),
  );
  return { changed, echoed, sure };
}

/** A key that is picked and missing would be a write of `undefined`, so such keys stay in a rest. */
function filterText(at: ts.Node, { changed, echoed, sure }: ResultKeys, subgraph: Graph): string {
  if (changed.length === 0) return "() => ({})";
  const isSureToGive = !subgraph.schemas.input && !subgraph.schemas.output;
  if (
    isSureToGive &&
    hasTypedResult(subgraph) &&
    changed.every((key) => sure.includes(key) && isVariableName(key))
  ) {
    return `(${inlineObjectText(changed)}) => (${inlineObjectText(changed)})`;
  }
  return omittingText(at, echoed);
}

function hasTypedResult({ schemas }: Graph): boolean {
  return schemas.state.style !== "channels";
}

function omittingText(at: ts.Node, echoed: readonly string[]): string {
  const rest = echoed.includes("changed") ? "$changed" : "changed";
  const dropped = echoed.map((key, index) =>
    isVariableName(key) ? key : `${keyText(at, key)}: _${index}`,
  );
  // A graph that writes nothing of its output gives `undefined`.
  const fallback = isTypeScript(at) ? " = {} as never" : " = {}";
  return `(${inlineObjectText([...dropped, `...${rest}`])}${fallback}) => ${rest}`;
}

function invocation(result: ts.Node): ts.Node {
  return needKind(resolved(result), (node) => isMethodCall(node, "invoke"));
}

function callOn(patch: Patch, receiver: ts.Node, call: string): void {
  const isOperand = operandText(receiver) === receiver.getText();
  patch.wrap(receiver, isOperand ? "" : "(", `${isOperand ? "" : ")"}.${call}`);
}

function dependsOn(graph: Graph, key: string): boolean {
  return liveTasks(graph).some(
    ({ reads, writes }) =>
      reads.some(({ field }) => field === key) ||
      writes.some(({ carrier }) => carrier?.kind === "subgraph" && dependsOn(carrier.graph, key)),
  );
}

/** Whether other code runs the subgraph too, and so may count on its input and output as they are. */
function isUsedDirectly(patch: Patch, made: HandedBack, context: FixContext): boolean {
  const { project } = patch;
  const { file } = made.subgraph.site;
  const names = [made.subgraph.name, lastName(bare(patch.nodeAt(made.write.span)))].filter(
    (name) => name !== undefined,
  );
  const isInvoked = context
    .graphsUsing(file)
    .flatMap(({ tasks }) => tasks.flatMap(({ writes }) => writes))
    .some(
      ({ carrier }) =>
        carrier?.kind === "subgraph" &&
        carrier.invoked &&
        spanKey(carrier.graph.site) === spanKey(made.subgraph.site),
    );
  if (isInvoked || project.deployedExports(file).some((name) => names.includes(name))) return true;
  const calls = unique([file, made.write.span.file, ...project.importersOf(file)]).flatMap(
    (each) => [
      ...(project.text(each) ?? "").matchAll(
        /([\p{ID_Continue}$]+)\s*\.(?:invoke|stream|batch)\w*\(/gu,
      ),
    ],
  );
  return calls.some(([, name]) => names.includes(name ?? ""));
}
