import ts from "typescript";
import { callValue } from "../evaluate/calls";
import { unknownArguments } from "../evaluate/classes";
import type { Interpreter } from "../evaluate/interpreter";
import { LIMITS } from "../evaluate/limits";
import { linksOf } from "../evaluate/module-links";
import { exportOf } from "../evaluate/modules";
import { Reacher } from "../evaluate/reach";
import { callsByName, usersOf } from "../evaluate/references";
import { Builder } from "./build/builder";
import { CompiledGraph } from "./build/compiled-graph";
import type { Reading } from "./reading";

const BUILDING = [
  "addNode",
  "addSequence",
  "addEdge",
  "addConditionalEdges",
  "setEntryPoint",
  "compile",
];
const RUNNING = ["invoke", "stream", "streamEvents", "batch"];
/** Modules, and callers of callers, through which a wide search follows a graph and its input. */
const FAR = { hops: 2, callers: 4 };

/** Evaluates the code, here and in importing files, that goes on with a builder left uncompiled. */
export function followBuilding(reading: Reading, reacher: Reacher, source: ts.SourceFile): void {
  const users = usersOf(reading.run.project, source, (text) =>
    BUILDING.some((name) => text.includes(`.${name}(`)),
  );
  const files = [source, ...users.slice(0, LIMITS.callers)];
  // Adding comes before compiling, whichever file each is in.
  for (const names of [BUILDING.slice(0, -1), BUILDING.slice(-1)]) {
    const calls = files.flatMap((file) => callsNamed(file, names));
    reacher.reach(
      calls.filter((call) => !reading.builders.some((builder) => builder.calls.has(call))),
    );
  }
}

/** Evaluates the visible calls that run a graph of this file, since they show what its input is. */
export function followRunning({ run }: Reading, reacher: Reacher, source: ts.SourceFile): void {
  reacher.reach(runningCalls(run, source, 0), 1);
  for (const file of run.project.importersOf(source.fileName)) {
    const user = run.project.deployedExports(file).length > 0 ? run.project.parse(file) : undefined;
    if (user && !("problem" in user)) markDeployed({ run }, user);
  }
}

/** As `followRunning`, where the graph is passed on through other modules or handed to a function. */
export function followRunningFar({ run }: Reading, source: ts.SourceFile): void {
  const { project } = run;
  const handingOver = usersOf(project, source, () => true)
    .slice(0, LIMITS.callers)
    .flatMap((user) => {
      const isImported = (given: ts.Expression): boolean => {
        const link = ts.isIdentifier(given) ? linksOf(user).imports.get(given.text) : undefined;
        return (
          link !== undefined && project.resolve(link.specifier, user.fileName) === source.fileName
        );
      };
      const calls = [...callsByName(user)].flatMap(([name, named]) =>
        BUILDING.includes(name) ? [] : named,
      );
      return calls.filter((call) => call.arguments?.some(isImported));
    });
  new Reacher(run, FAR.callers).reach([...handingOver, ...runningCalls(run, source, FAR.hops)], 1);
}

function runningCalls({ project }: Interpreter, source: ts.SourceFile, hops: number): ts.Node[] {
  const runsSome = (text: string): boolean => RUNNING.some((name) => text.includes(`.${name}(`));
  const users = usersOf(project, source, runsSome, hops).slice(0, LIMITS.callers);
  return [source, ...users].flatMap((file) => callsNamed(file, RUNNING));
}

/** The server gives a checkpointer to each graph that `langgraph.json` lists. */
export function markDeployed({ run }: Pick<Reading, "run">, source: ts.SourceFile): void {
  for (const name of run.project.deployedExports(source.fileName)) {
    const deployed = run.begin("build", () => {
      const exported = run.single(exportOf(run, source, name) ?? run.unknown()) ?? run.unknown();
      return exported.kind === "closure"
        ? callValue(exported, { run, node: exported.node, args: unknownArguments(run, exported) })
        : exported;
    });
    for (const { value } of run.options(deployed)) {
      const graph = value instanceof Builder ? value.asCompiled() : value;
      if (graph instanceof CompiledGraph) graph.usage.checkpointed = true;
    }
  }
}

function callsNamed(source: ts.SourceFile, names: readonly string[]): ts.Node[] {
  const calls = names.flatMap((name) => callsByName(source).get(name) ?? []);
  return calls
    .filter(({ expression }) => ts.isPropertyAccessExpression(expression))
    .toSorted((a, b) => a.end - b.end);
}
