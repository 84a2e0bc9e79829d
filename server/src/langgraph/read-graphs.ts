import { evaluate } from "../evaluate/expressions";
import { loadModule } from "../evaluate/modules";
import { Reacher } from "../evaluate/reach";
import type { CallNode } from "../evaluate/references";
import { sourceOf, spanOf } from "../evaluate/syntax";
import { groupBy } from "../model/collections";
import { type Field, refusesSecondWrite } from "../model/field";
import { type Graph, START } from "../model/graph";
import type { Project } from "../source/project";
import type { Builder } from "./build/builder";
import type { CompiledGraph } from "./build/compiled-graph";
import { noteLostGraph } from "./build/lost-graph";
import { createLibrary } from "./library";
import { Reading } from "./reading";
import { findSites } from "./sites";
import { settleGraph } from "./tasks/assemble-graph";
import type { GraphReader } from "./tasks/graph-reader";
import { startsWithValue } from "./tasks/incoming-state";
import { followBuilding, followRunning, followRunningFar, markDeployed } from "./uses";

export { mayBuildGraph } from "./sites";

/** The graphs built in a file, and the subgraphs that they use as they are seen from there. */
export function readGraphs(file: string, project: Project): Graph[] {
  const source = project.parse(file);
  if ("problem" in source) return [];
  const sites = findSites(project, source);
  if (sites.length === 0) return [];
  const reading = new Reading(project, createLibrary);
  const reacher = new Reacher(reading.run);
  reacher.reach(sites);
  for (const site of sites) if (!reading.run.wanted.get(site)) noteUnreached(reading, site);
  const builders = (): Builder[] =>
    reading.builders.filter(({ plan }) => sites.includes(plan.site as CallNode));
  if (builders().some(({ compiled }) => compiled.length === 0))
    followBuilding(reading, reacher, source);
  markDeployed(reading, source);
  /** Reads the file's graphs, and gives them with every subgraph that they use. */
  const readAll = (): GraphReader[] => {
    for (const graph of graphsOf(builders())) graph.read();
    const compiled = reading.builders.flatMap((builder) => builder.compiled);
    return compiled.flatMap(({ variants }) => variants).flatMap(({ reader }) => reader ?? []);
  };
  let readers = readAll();
  if (readers.some(dependsOnInput)) {
    followRunning(reading, reacher, source);
    readers = readAll();
  }
  if (readers.some(mayHideConflict)) {
    followRunningFar(reading, source);
    readers = readAll();
  }
  for (const reader of readers) if (reader.graph) settleGraph(reader, reader.graph);
  return readers.flatMap(({ graph }) => graph ?? []);
}

/** Each site's compiled graphs; where none is compiled, its builders as they were left. */
function graphsOf(builders: readonly Builder[]): CompiledGraph[] {
  return groupBy(builders, ({ plan }) => plan.site).flatMap((all) => {
    const whole = all.filter(({ activities }) =>
      [...activities].every(({ troubles }) => troubles.length === 0),
    );
    const variants = whole.length > 0 ? whole : all;
    const compiled = variants.flatMap((builder) => builder.compiled.flatMap((it) => it.variants));
    return compiled.length > 0 ? compiled : variants.map(leftUncompiled);
  });
}

function leftUncompiled(builder: Builder): CompiledGraph {
  const { edges, branches, gaps, site } = builder.plan;
  if (
    ![...edges.flatMap(({ from }) => from), ...branches.map(({ from }) => from)].some(
      ({ name }) => name === START,
    )
  ) {
    gaps.push({
      hides: "edges",
      reason: "no visible code connects the graph to START or compiles it",
      span: spanOf(site),
      when: true,
    });
  }
  return builder.asCompiled();
}

function noteUnreached(reading: Reading, site: CallNode): void {
  const { run } = reading;
  const { scope } = loadModule(run, sourceOf(site));
  const callee = run.single(run.begin("build", () => evaluate(run, site.expression, scope)));
  if (callee?.kind === "native")
    noteLostGraph(reading, site, "no evaluated way through the code gets to this graph");
}

function dependsOnInput({ graph, presence }: GraphReader): boolean {
  if (!graph) return false;
  const isUndecided = (field: Field): boolean =>
    !startsWithValue(field.initial) &&
    !presence.mayStartSet(field) &&
    presence.isTestedUnset(field.name);
  return graph.fields.some(isUndecided) || presence.askedFields.size > 0;
}

/** Whether a key that is not known to be input would be written beside another task if it were. */
function mayHideConflict({ graph, presence }: GraphReader): boolean {
  const isUndecided = (field: Field): boolean =>
    refusesSecondWrite(field.channel) &&
    presence.inputKeys.has(field.name) &&
    presence.keepersOf(field.name).some((task) => presence.echoesInCompany(task, field.name)) &&
    !presence.mayStartSet(field);
  return graph !== undefined && presence.askedFields.size > 0 && graph.fields.some(isUndecided);
}
