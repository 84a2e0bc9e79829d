import { callBack, callValue } from "../../evaluate/calls";
import type { Interpreter } from "../../evaluate/interpreter";
import { itemsOf, listOf, newList } from "../../evaluate/lists";
import { getMember } from "../../evaluate/members";
import { Builtin, builtin } from "../../evaluate/natives";
import {
  copyOf,
  objectOf,
  objectWithRest,
  presence,
  putEntry,
  removeKey,
  spreadInto,
} from "../../evaluate/objects";
import { declaredName } from "../../evaluate/syntax";
import {
  argument,
  type Call,
  certain,
  type Item,
  type ObjectValue,
  type Single,
  type Value,
} from "../../evaluate/values";
import { and, type Guard } from "../../model/guard";
import type { Gap } from "../../model/task";
import { constantOption, gapOf, libraryValue, option, type Written } from "../arguments";
import { writtenItems } from "../build/names";
import { BY_LIBRARY, Command, libraryUpdate } from "../control";
import { Lambda } from "../runnables";
import { mayBeCommand } from "./tool";

export type HookName = "beforeAgent" | "beforeModel" | "afterModel" | "afterAgent";

export interface Middleware extends Written {
  readonly name: string;
  readonly value: Single;
  readonly when: Guard;
}

export interface Hook {
  readonly action: Written;
  /** Its `canJumpTo`. */
  readonly jumps: readonly string[];
}

/** A `wrapModelCall` or `wrapToolCall`, and the keys of the state that it is shown. */
export interface Wrapper {
  readonly hook: Value;
  readonly keys: readonly string[];
}

/** All that can be in a list of middleware. */
export function middlewareIn(run: Interpreter, list: Written | undefined): Middleware[] {
  const items = list ? writtenItems(run, list) : [];
  const possible = items.flatMap((item) =>
    run
      .options(item.value)
      .flatMap(({ value, when }) =>
        value.kind === "primitive" ? [] : { value, node: item.node, when: and(item.when, when) },
      ),
  );
  return possible.map(({ value, node, when }, index) => {
    const name = constantOption(run, { value, node }, "name");
    const variable = value.kind === "object" && value.origin && declaredName(value.origin.parent);
    return {
      value,
      node,
      when,
      name: typeof name === "string" ? name : variable || `middleware${index}`,
    };
  });
}

export function gapOfMiddleware({ value, node }: Middleware): Gap[] {
  return value.kind === "unknown" ? [gapOf("nodes", "the middleware", value.cause, node)] : [];
}

/** `prepare` may change what the user's function is called with. */
export function hookOf(
  run: Interpreter,
  middleware: Middleware,
  name: HookName,
  prepare: (call: Call) => Call,
): Hook | undefined {
  const given = option(run, middleware, name);
  if (!given) return undefined;
  const isConstrained = run.single(given.value)?.kind === "object";
  const { value: func, node } = (isConstrained && option(run, given, "hook")) || given;
  const allowed = isConstrained ? option(run, given, "canJumpTo") : undefined;
  const jumps = (allowed ? itemsOf(run, allowed.value) : []).flatMap(({ value }) => {
    const target = run.single(value);
    return target?.kind === "primitive" ? String(target.value) : ["model", "tools", "end"];
  });
  return {
    action: { value: new Lambda((call) => runHook(func, prepare(call)), func), node },
    jumps,
  };
}

/** The node of a hook that returns an object also writes back the rest of the state that it sees. */
function runHook(func: Value, call: Call): Value {
  const { run, node } = call;
  const isOwn = !(run.single(func) instanceof Builtin);
  const result = run.each(func, (given) =>
    given.kind === "primitive" ? given : callValue(given, call),
  );
  return run.each(result, (value) => {
    const added = libraryUpdate(run, ["jumpTo"]);
    if (value.kind !== "object" && value.kind !== "unknown") return added;
    const returned = copyOf(run, value);
    const place = (value.kind === "object" && value.returnedAt) || node;
    if (isOwn && returned.open.length === 0) spreadInto(run, added, argument(call, 0), place);
    for (const [key, entries] of returned.properties) removeKey(added, key, presence(entries));
    const parts = { node, update: { value: added, node }, through: "library" as const };
    return listOf(run, [new Command(parts), value]);
  });
}

/** Runs the wrappers, outermost first, around `perform`. `each` sees what every one returns. */
function throughWrappers(
  wrappers: readonly Wrapper[],
  call: Call,
  known: Readonly<Record<string, Value>>,
  perform: (request: Value) => Value,
  each: (result: Value) => Value = (result) => result,
): Value {
  const { run } = call;
  const from = (index: number, request: Value): Value => {
    const wrapper = wrappers[index];
    if (!wrapper) return perform(request);
    const own = copyOf(run, request);
    spreadInto(run, own, objectOf(run, { state: stateFor(wrapper, call) }), undefined);
    const handler = builtin((inner) => from(index + 1, argument(inner, 0)));
    return each(
      run.each(wrapper.hook, (hook) =>
        hook.kind === "primitive" ? from(index + 1, own) : callBack(hook, call, own, handler),
      ),
    );
  };
  return from(0, withUnknownRest(run, known, "request"));
}

function withUnknownRest(
  run: Interpreter,
  known: Readonly<Record<string, Value>>,
  text: string,
): Value {
  return objectWithRest(run, known, run.unknown(undefined, undefined, text));
}

function stateFor({ keys }: Wrapper, call: Call): Value {
  const state = copyOf(call.run, argument(call, 0));
  for (const key of state.properties.keys()) if (!keys.includes(key)) removeKey(state, key, true);
  return state;
}

export function wrapToolCall(
  wrappers: readonly Wrapper[],
  call: Call,
  tool: Value,
  perform: (tool: Value) => Value,
): Value {
  const { run } = call;
  if (wrappers.length === 0) return perform(tool);
  // A wrapper can also answer for a tool that it has given to the model itself.
  const name = run.lazy(() =>
    run.each(tool, (given) =>
      given.kind === "primitive" ? run.unknown() : getMember(run, given, "name"),
    ),
  );
  const toolCall = withUnknownRest(run, { name }, "request.toolCall");
  return throughWrappers(wrappers, call, { tool, toolCall }, (request) =>
    perform(getMember(run, request, "tool")),
  );
}

/** The model's update, and beside it the `Command` of every wrapper that returns one. */
export function wrapModelCall(
  wrappers: readonly Wrapper[],
  call: Call,
  model: Value,
  update: ObjectValue,
  replyTo: (request: Value) => Value | undefined,
): Value {
  const { run, node } = call;
  const commands: Item[] = [];
  const message = (): Value => run.unknown(undefined, () => ({ kind: "named", name: "AIMessage" }));
  let isFollowed = false;
  const respond = (request: Value): Value => {
    run.mayThrow();
    const reply = replyTo(request);
    isFollowed ||= reply !== undefined;
    return reply ?? message();
  };
  // An outer wrapper gets a message in the place of a `Command`.
  const reply = throughWrappers(wrappers, call, { model }, respond, (result) =>
    run.each(result, (value) => {
      if (!mayBeCommand(libraryValue(run, value))) return isFollowed ? value : message();
      commands.push({ value, when: run.fullPath, twice: false });
      return message();
    }),
  );
  if (isFollowed) putEntry(update, "messages", { when: true, value: reply, source: BY_LIBRARY });
  if (commands.length === 0) return update;
  const own = new Command({ node, update: { value: update, node } });
  return newList(run, [certain(own), ...commands]);
}
