import ts from "typescript";
import type { Library } from "../evaluate/context";
import { builtin, builtinClass } from "../evaluate/natives";
import { lastName } from "../evaluate/syntax";
import { argument, type Call, primitive, type Unknown, type Value } from "../evaluate/values";
import { END, START } from "../model/graph";
import { gapOf } from "./arguments";
import { Builder } from "./build/builder";
import { noteLostGraph } from "./build/lost-graph";
import { controlExport } from "./control";
import { agentExport } from "./prebuilt/agents";
import { messageTest } from "./prebuilt/messages";
import { modelMethod } from "./prebuilt/model-methods";
import { toolExport } from "./prebuilt/tools";
import type { Reading } from "./reading";
import { runnableExport } from "./runnable-classes";
import { AnnotationFunction, channelClass, messagesAnnotation } from "./state/channels";
import { MESSAGES_FIELD, MESSAGES_REDUCER } from "./state/field-spec";
import { readConstructor } from "./state/graph-schemas";
import { emptySchema } from "./state/read-schema";
import { stateSchemaExport } from "./state/state-schema";
import {
  attachByCall,
  messagesZodMeta,
  messagesZodState,
  META_REGISTRY,
  ZOD_REGISTRY,
} from "./state/zod";
import { ZodNamespace } from "./state/zod-namespace";
import { ROOT_CHANNEL } from "./tasks/results";

const LANGGRAPH = /^@langchain\/langgraph(\/(web|channels|prebuilt|zod|dist\/.*))?$/;
const LANGCHAIN = /^(langchain|@langchain\/core\/(tools|runnables)|langchain\/tools)$/;
const AGENT_KITS = /^(deepagents(\/(node|browser))?|@langchain\/langgraph-(supervisor|swarm))$/;
const ZOD = /^zod(\/(v3|v4|mini|v4-mini|v4\/mini))?$/;
const REGISTRY =
  /^(npm:\/?|https:\/\/(esm\.sh(\/v\d+)?|esm\.run|unpkg\.com|cdn\.skypack\.dev|cdn\.jsdelivr\.net\/npm)\/)/;
const TRACING = /^langsmith(\/traceable)?$/;

/** LangGraph and the packages around it, recognised by where they are imported from. */
export function createLibrary(reading: Reading): Library {
  const known = new Map<string, Value | undefined>();
  return {
    knows,
    exported: (specifier, name, from) => {
      if (!knows(specifier)) return undefined;
      const source = packageOf(specifier);
      if (ZOD.test(source)) return zodExport(reading, specifier, name, from);
      const key = `${source} ${name}`;
      if (!known.has(key)) known.set(key, packageExport(reading, source, name));
      return known.get(key);
    },
    effectfulMethods: new Set(["invoke", "stream"]),
    unknownCall: (callee, method, call) => unknownCall(reading, callee, method, call),
  };
}

function knows(specifier: string): boolean {
  if (specifier.startsWith(".")) return false;
  const source = packageOf(specifier);
  return [LANGGRAPH, LANGCHAIN, AGENT_KITS, ZOD, TRACING].some((pattern) => pattern.test(source));
}

/** Without the parts that Deno and CDNs add: `npm:@langchain/langgraph@^1/zod`. */
function packageOf(specifier: string): string {
  return specifier
    .replace(REGISTRY, "")
    .replace(/\/\+esm$|\?.*/, "")
    .replace(/(?<=.)@[^/]*/, "");
}

function packageExport(reading: Reading, source: string, name: string): Value | undefined {
  if (TRACING.test(source))
    return name === "traceable" ? builtin((call) => argument(call, 0)) : undefined;
  const isLangGraph = LANGGRAPH.test(source);
  if (!isLangGraph && !LANGCHAIN.test(source) && !AGENT_KITS.test(source)) return undefined;
  const own = isLangGraph
    ? (graphExport(reading, name) ??
      controlExport(name) ??
      stateSchemaExport(name) ??
      channelClass(name))
    : undefined;
  return (
    own ?? toolExport(reading, name) ?? runnableExport(name) ?? agentExport(reading, name, source)
  );
}

function zodExport(
  { run }: Reading,
  specifier: string,
  name: string,
  from: string,
): Value | undefined {
  const named = /\/v3|zod@\W?3/.test(specifier)
    ? 3
    : /\/(v4|mini)|zod@\W?4/.test(specifier)
      ? 4
      : undefined;
  const known = named ?? run.project.zodMajor(from);
  const isNew = known === undefined ? run.project.libraryVersion(from)[0] >= 1 : known >= 4;
  const namespace = new ZodNamespace({ major: isNew ? 4 : 3, isGuessed: known === undefined });
  return name === "*" ? namespace : namespace.member(name);
}

function graphExport(reading: Reading, name: string): Value | undefined {
  const { run } = reading;
  switch (name) {
    case "START":
      return primitive(START);
    case "END":
      return primitive(END);
    case "StateGraph":
      return builtinClass((call) =>
        eachSchema(
          call,
          (chosen) =>
            new Builder(reading, call.node, readConstructor(reading.contextAt(call.node), chosen)),
        ),
      );
    case "MessageGraph":
      return builtinClass(
        ({ node }) =>
          new Builder(reading, node, {
            state: { ...emptySchema(node), fields: new Map([[ROOT_CHANNEL, MESSAGES_FIELD]]) },
          }),
      );
    case "Annotation":
      return new AnnotationFunction();
    case "MessagesAnnotation":
      return messagesAnnotation(run);
    case "messagesStateReducer":
    case "messagesDeltaReducer":
    case "addMessages":
      return MESSAGES_REDUCER.value;
    case "MessagesZodState":
      return messagesZodState(run);
    case "MessagesZodMeta":
      return messagesZodMeta(run);
    case "registry":
      return ZOD_REGISTRY;
    case "schemaMetaRegistry":
      return META_REGISTRY;
    case "withLangGraph":
      return builtin(attachByCall);
    case "task":
      return builtin((call) => argument(call, 1));
    case "getCurrentTaskInput":
      return builtin(() => reading.runningTask?.input ?? run.unknown());
    case "interrupt":
      return builtin(({ node }) => {
        reading.runningTask?.noteInterrupt(node);
        return run.unknown();
      });
    default:
      return undefined;
  }
}

/** A schema that is chosen by a condition makes one graph for each choice. */
function eachSchema(call: Call, build: (call: Call) => Value): Value {
  return call.run.each(argument(call, 0), (schema) =>
    build({ ...call, args: [schema, ...call.args.slice(1)] }),
  );
}

function isNewStateGraph(node: ts.Node): boolean {
  return ts.isNewExpression(node) && lastName(node.expression) === "StateGraph";
}

function unknownCall(
  reading: Reading,
  callee: Unknown,
  method: string | undefined,
  call: Call,
): Value | undefined {
  const task = reading.runningTask;
  const reply = task?.reader.models.noteCall(task, callee, method, call);
  if (reply) return reply;
  // Its import is broken, or still being typed.
  if (callee.cause.kind === "missing" && isNewStateGraph(call.node))
    noteLostGraph(reading, call.node, callee.cause.reason);
  for (const given of callee.cause.kind === "data" ? [] : call.args) {
    const value = given.kind === "lazy" ? given.result : given;
    if (value instanceof Builder)
      value.plan.gaps.push(
        gapOf("nodes", "what is added to the graph by", callee.cause, call.node),
      );
  }
  return modelMethod(callee, method, call) ?? messageTest(callee, call);
}
