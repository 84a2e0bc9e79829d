import type { Graph } from "../model/graph";
import { Budget } from "../schedule/budget";
import { summarizeRun } from "../schedule/format-run";
import { lostReadsOf, type Pause, pausesIn } from "../schedule/resumes";
import type { Run } from "../schedule/run";
import type { Finding } from "./finding";
import { byReader, placesAround, readerOf } from "./read-wording";
import { code } from "./wording";

const TIMES: Record<Pause["time"], string> = { before: "before", during: "in", after: "after" };

export function lostOnResume(graph: Graph): Finding[] {
  const untracked = graph.fields.filter(({ channel }) => channel.class === "UntrackedValue");
  const pauses = untracked.length > 0 ? pausesIn(graph) : [];
  if (pauses.length === 0) return [];
  const budget = new Budget();
  return untracked.flatMap((field) =>
    byReader(lostReadsOf(graph, field, pauses, budget)).flatMap((reads): Finding[] => {
      const [first] = reads;
      const { vertex, read, run } = first;
      const pause = lastPauseIn(run, pauses);
      if (!pause) return [];
      const where = `${TIMES[pause.time]} ${code(pause.vertex.task.node)}`;
      const left = field.initial.kind === "default" ? "back at its default" : "gone";
      const message = [
        `${readerOf(first)} reads ${code(field.name)} after the interrupt ${where}.`,
        `An \`UntrackedValue\` is not checkpointed, so on resume its value is ${left}.`,
        `Shortest run: ${summarizeRun(run, [vertex.task, pause.vertex.task])}.`,
      ].join(" ");
      return [
        {
          rule: "lost-on-resume",
          severity: "warning",
          message,
          span: read.span,
          fields: [field.name],
          nodes: [vertex.task.node],
          related: [
            { span: pause.span, message: "The run stops here" },
            ...placesAround(graph, reads),
          ],
          graph,
          run,
        },
      ];
    }),
  );
}

/** The last that comes before the read, which is made in the run's last step. */
function lastPauseIn(run: Run, pauses: readonly Pause[]): Pause | undefined {
  const passed = run.flatMap((step, index) =>
    pauses.filter(
      ({ vertex, time }) =>
        step.some(({ task }) => task === vertex.task) &&
        (time !== "after" || index < run.length - 1),
    ),
  );
  return passed.at(-1);
}
