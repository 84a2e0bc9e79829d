import ts from "typescript";
import { argumentsOf } from "../evaluate/syntax";
import type { Field } from "../model/field";
import type { Task } from "../model/task";
import { supports } from "../model/version";
import type { Finding } from "../rules/finding";
import { code } from "../rules/wording";
import type { TaskWrite } from "../schedule/run";
import { returnOnlyChanges } from "./causes/changed-keys";
import { isEcho } from "./causes/echo";
import { earlyJoins, waitForBranches } from "./causes/join";
import { deleteStaticEdges, type Fork, forksIn } from "./causes/static-edge";
import { need, needKind, type Patch } from "./edit/patch";
import { isNew, resolved } from "./edit/scope";
import { reducerDrafts } from "./reducers/add-reducer";
import { dropGuard } from "./reducers/persistence";
import { restoreReducer } from "./reducers/restore";
import { writtenValue } from "./reducers/writers";
import { doubtful, type Problem, type Remedy } from "./remedy";

/** For writes that meet in one step: the causes first, then reducers, then dropping a write. */
export function conflictRemedies(problem: Problem, field: Field): Remedy[] {
  const { finding, graph, context } = problem;
  const writes = finding.writes ?? [];
  const run = finding.run ?? [];
  const lineage = lineageOf(finding);
  const forks = forksIn(graph, finding, lineage);
  const joins = earlyJoins(graph, run, lineage);
  const unforked = (wanted: Fork["certainty"]): Remedy[] =>
    forks
      .filter(({ certainty }) => certainty === wanted)
      .map((fork) => deleteStaticEdges(fork, problem));
  const causes: Remedy[] = [
    restoreReducer(problem, field),
    ...unforked("clear"),
    returnOnlyChanges(writes, problem),
    ...unforked("likely"),
    ...joins.map((node) => waitForBranches(graph, node)),
  ];
  const guesses = unforked("possible");
  const isRefused = finding.rule === "concurrent-write";
  if (isRefused && field.channel.reducer)
    return [...causes, ...guesses, [(patch) => mergeOverwrites(patch, finding)]];
  const { merging, keepNewest } = reducerDrafts(field, graph, context);
  // A reducer would only hide a cause that is known and could not be fixed.
  const hidesCause =
    field.lostReducer !== undefined ||
    (joins.length > 0 && !supports(graph.version, "defer")) ||
    writes.some((made) => made.write.carrier && isEcho(made)) ||
    !isRefused;
  const reducers = merging.map((draft) => [hidesCause ? doubtful(draft) : draft]);
  if (!isRefused) return [...causes, ...reducers, ...guesses];
  const isGuarded = field.channel.guard === true;
  return [
    ...causes,
    ...reducers,
    ...guesses,
    isGuarded ? [dropGuard(problem, field)] : [],
    isGuarded && merging.length > 0 ? [] : keepNewest,
  ];
}

/** The tasks that collide in the run's last step, and those that led to them. */
function lineageOf({ run = [], writes = [] }: Finding): Set<Task> {
  const last = run.at(-1) ?? [];
  const lineage = new Set(
    last.map(({ task }) => task).filter((task) => writes.some((made) => made.task === task)),
  );
  for (const { task, startedBy } of run.flat().toReversed()) {
    if (lineage.has(task)) for (const { from } of startedBy) lineage.add(from);
  }
  return lineage;
}

/** A reducer takes any number of writes in a step, but only one `Overwrite`. */
function mergeOverwrites(patch: Patch, { writes = [], fields }: Finding): string {
  const unwrap = (made: TaskWrite): void => {
    const wrapper = resolved(need(writtenValue(patch, made)));
    if (!patch.isFirstAt(wrapper)) return;
    const value = isNew(wrapper, "Overwrite")
      ? need(argumentsOf(wrapper)[0])
      : needKind(
          needKind(wrapper, ts.isObjectLiteralExpression).properties.at(-1),
          ts.isPropertyAssignment,
        ).initializer;
    patch.replaceRange(wrapper, wrapper.getStart(), value.getStart(), "");
    patch.replaceRange(wrapper, value.end, wrapper.end, "");
  };
  const overwrites = writes.filter(({ write }) => write.value.overwrite);
  // One that is only passed on can stay, if the others go.
  const removed = overwrites.filter((made) => patch.attempt(() => unwrap(made)));
  patch.doubtful = true;
  patch.certain = removed.length === overwrites.length;
  return `Remove \`Overwrite\`, so that the writes are merged into ${code(fields[0] ?? "")} and do not replace it`;
}
