import { expect, test } from "vitest";
import { completionsAt } from "../../server/src/ide/completion";
import { hoverAt } from "../../server/src/ide/hover";
import { groupBySite } from "../../server/src/ide/sites";
import { viewOfGraph } from "../../server/src/ide/view-of-graph";
import { spanHolds } from "../../server/src/model/span";
import { programAt } from "../generated/programs";
import { load } from "../support/library";
import { checkpointsOf, THREAD } from "./channel-experiments";
import { IMPORTS, open, RESEARCH } from "./cursor";

const SEEDS = Number(process.env.SEEDS ?? 30);

test("on random graphs, the timeline collides where a finding says so and nowhere else", () => {
  let played = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const { workspace, analysis: ofFile } = open(programAt(seed).files);
    const analysis = { ...ofFile, graphs: workspace.graphs, findings: workspace.findings };
    for (const { graph } of groupBySite(analysis.graphs)) {
      const view = (request) => viewOfGraph(analysis, graph.site, request, () => null);
      const { fields, findings, timeline } = view({});
      const colliding = ({ cells }) =>
        fields.filter((_, index) => cells[index].effect === "collides").map(({ name }) => name);
      const conflicts = findings.filter(({ rule }) => rule === "concurrent-write");
      const reported = conflicts.flatMap((finding) => finding.fields);
      expect(reported, `seed ${seed}`).toEqual(
        expect.arrayContaining(timeline.steps.flatMap(colliding)),
      );
      for (const finding of conflicts.filter(({ trace }) => trace)) {
        const { steps, findingStep } = view({ finding: finding.id }).timeline;
        expect(colliding(steps[findingStep]), `seed ${seed}`).toContain(finding.fields[0]);
        played++;
      }
    }
  }
  expect(played).toBeGreaterThan(SEEDS / 10);
});

test("the timeline's checkpoints are those that the library saves", async () => {
  const source = `const channels = {
      last: Annotation(), summed: Annotation({ reducer: (a, b) => a + b, default: () => 0 }),
      bare: Annotation({ reducer: (a, b) => a + b }), fleeting: new EphemeralValue(), any: new AnyValue(),
      topic: new Topic(), log: new Topic({ accumulate: true }), delta: new DeltaChannel((a, b) => a.concat(b)),
      ...new StateSchema({ untracked: new UntrackedValue() }).getChannels(),
    };
    const write = () => Object.fromEntries(Object.keys(channels).map((key) => [key, 1]));
    export const graph = new StateGraph(channels)
      .addSequence({ a: () => ({}), b: write, c: () => ({}), d: write, e: write })
      .addEdge(START, "a").compile({ checkpointer: new MemorySaver() });`;
  const { graph } = load(IMPORTS + source);
  await graph.invoke({}, THREAD);
  const [, ...saved] = await checkpointsOf(graph);
  const held = saved.map(({ checkpoint: { channel_values: values } }) =>
    Object.keys(graph.builder.channels).filter((name) => [values[name] ?? []].flat().length > 0),
  );

  const { analysis } = open(source);
  const { fields, timeline } = viewOfGraph(analysis, analysis.graphs[0].site, {}, () => null);
  // A checkpointed thread may start with values from an earlier run, which this one has not had.
  const shown = timeline.steps.map(({ cells }) =>
    fields.filter((_, index) => cells[index].checkpoint === "value").map(({ name }) => name),
  );
  expect(shown).toEqual(held);
});

test("while a graph is typed, every answer is about the place of the cursor", () => {
  const text = RESEARCH["graph.ts"];
  let answers = 0;
  for (let offset = text.indexOf("export"); offset <= text.length; offset++) {
    const { analysis, file } = open({ ...RESEARCH, "graph.ts": text.slice(0, offset) });
    const spans = [
      hoverAt(analysis, file, offset)?.span ?? [],
      ...completionsAt(analysis, file, offset).map(({ replace }) => replace),
    ].flat();
    expect(spans.filter((span) => !spanHolds(span, file, offset))).toEqual([]);
    answers += spans.length;
  }
  expect(answers).toBeGreaterThan(100);
});
