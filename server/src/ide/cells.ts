import { channelFacts, type ChannelRow } from "../model/channel-facts";
import { groupBy, uniqueBy } from "../model/collections";
import type { Field } from "../model/field";
import { type Graph, START } from "../model/graph";
import { type Span, spanKey } from "../model/span";
import type { Finding } from "../rules/finding";
import { collisionsOf } from "../schedule/collisions";
import type { Step } from "../schedule/run";
import { describeCell } from "./cell-description";
import type { Cell, WriteView } from "./graph-view";
import { anyMeet, meet, type StepWrite, writesOfStep } from "./step-writes";

export interface Playback<Place> {
  readonly graph: Graph;
  /** Those of all variants of the graph. */
  readonly fields: readonly Field[];
  /** `START` comes first, and again where a later run on the thread begins. */
  readonly steps: readonly Step[];
  /** The finding that the run is to show, whose writes are therefore made. */
  readonly finding: Finding | undefined;
  readonly locate: (span: Span) => Place;
}

type Presence = "no" | "maybe" | "yes";

/** What a step leaves of one field. */
interface Outcome {
  readonly effect: Cell<unknown>["effect"];
  readonly dropped?: ReadonlySet<StepWrite>;
}

/** For each step, a cell for each field. */
export function cellsOf<Place>({
  graph,
  fields,
  steps,
  finding,
  locate,
}: Playback<Place>): Cell<Place>[][] {
  const own = new Map(graph.fields.map((field) => [field.name, field]));
  const tracks = fields.map((field) => new Track(graph, own.get(field.name) ?? field));
  const byName = new Map(tracks.map((track) => [track.field.name, track]));
  const holdsValue = (name: string): boolean => byName.get(name)?.presence === "yes";
  let thrown = false;
  return steps.map((step, index) => {
    const starts = step.some(({ task }) => task.node === START);
    const made = writesOfStep(step, { next: steps[index + 1] ?? [], holdsValue });
    const byKey = new Map(
      groupBy(made, ({ write }) => write.key).map((same) => [same[0].write.key, same]),
    );
    const results = tracks.map((track) => {
      const writes = byKey.get(track.field.name) ?? [];
      return { track, writes, outcome: starts ? track.start() : track.apply(writes) };
    });
    thrown ||= results.some(
      ({ outcome, writes }) => outcome.effect === "collides" && surelyCollide(writes, finding),
    );
    return results.map(({ track, writes, outcome }) => {
      const cell = {
        effect: outcome.effect,
        writes: writeViews(writes, outcome, locate),
        checkpoint: thrown ? "failed" : track.checkpoint(),
      } as const;
      return { ...cell, description: describeCell(track.field, cell) };
    });
  });
}

/** One field on its way through a run. */
class Track {
  presence: Presence = "no";
  /** Missing when the class is unknown. */
  private readonly facts: ChannelRow | undefined;

  constructor(
    private readonly graph: Graph,
    readonly field: Field,
  ) {
    this.facts = channelFacts(field.channel, graph.version);
  }

  start(): Outcome {
    if (this.presence === "yes" && this.facts?.nextRun === "yes") return this.settle("kept", "yes");
    if (this.field.initial.kind === "default") return this.settle("initial", "yes");
    const carried = this.presence === "maybe" && this.facts?.nextRun === "yes";
    return this.field.mayStartSet || carried
      ? this.settle("initial", "maybe")
      : this.settle("empty", "no");
  }

  apply(writes: readonly StepWrite[]): Outcome {
    const fleeting = this.facts?.lifetime === "one-step";
    if (writes.length === 0) {
      if (this.presence === "no") return this.settle("empty", "no");
      return fleeting ? this.settle("expired", "no") : this.settle("kept", this.presence);
    }
    const before = fleeting ? "no" : this.presence;
    const sure = before === "yes" || writes.some(({ certain }) => certain);
    const after = this.facts?.lifetime === "never" ? "no" : sure ? "yes" : "maybe";
    if (this.collide(writes)) return this.settle("collides", after);
    const dropped = this.droppedOf(writes);
    if (dropped.size > 0) return { ...this.settle("dropped", after), dropped };
    const merges =
      this.merges() &&
      !writes.every(({ write }) => write.value.overwrite) &&
      (before !== "no" || anyMeet(writes));
    return this.settle(merges ? "merged" : "written", after);
  }

  checkpoint(): Cell<unknown>["checkpoint"] {
    if (this.presence === "no") return "nothing";
    if (this.facts?.checkpoint === "none") return "untracked";
    if (this.facts?.checkpoint === "writes") return "writes";
    return this.presence === "yes" && this.facts ? "value" : "maybe";
  }

  private settle(effect: Outcome["effect"], presence: Presence): Outcome {
    this.presence = presence;
    return { effect };
  }

  private merges(): boolean {
    return this.facts !== undefined && this.facts.twoWrites !== "refused" && !this.keepsNewest();
  }

  private keepsNewest(): boolean {
    return this.facts?.twoWrites === "last-wins" || this.field.channel.reducer?.kind === "newest";
  }

  /** The scheduler knows more of the run than one step shows, so it has the last word. */
  private collide(writes: readonly StepWrite[]): boolean {
    const collision = collisionsOf(this.graph).find(({ key }) => key === this.field.name);
    const colliding = new Set(collision?.writes.map(({ write }) => write));
    return anyMeet(writes.filter(({ write }) => colliding.has(write)));
  }

  private droppedOf(writes: readonly StepWrite[]): Set<StepWrite> {
    const overwrites = this.field.channel.reducer
      ? writes.filter(({ write }) => write.value.overwrite)
      : [];
    const winnersOver = (made: StepWrite, index: number): readonly StepWrite[] => {
      if (overwrites.length > 0) return overwrites.includes(made) ? [] : overwrites;
      return this.keepsNewest() ? writes.slice(index) : [];
    };
    return new Set(
      writes.filter((made, index) => winnersOver(made, index).some((other) => meet(made, other))),
    );
  }
}

function surelyCollide(writes: readonly StepWrite[], finding: Finding | undefined): boolean {
  const shown = new Set(
    finding?.rule === "concurrent-write" ? finding.writes?.map(({ write }) => write) : [],
  );
  if (writes.some(({ write }) => shown.has(write))) return true;
  const certain = uniqueBy(
    writes.filter(({ certain }) => certain),
    ({ running }) => running,
  );
  return certain.length > 1 || certain.some(({ running }) => running.count > 1);
}

/** A choice of values makes several writes of one key in the code; they are shown as one. */
function writeViews<Place>(
  writes: readonly StepWrite[],
  { dropped }: Outcome,
  locate: (span: Span) => Place,
): WriteView<Place>[] {
  const places = groupBy(
    writes,
    ({ running, write }) => `${spanKey(write.span)} ${running.task.node}`,
  );
  return places.map((same) => {
    const [{ running, write, certain }] = same;
    const hasOtherWay = places.some(
      ([other]) => other.running === running && other !== same[0] && !meet(other, same[0]),
    );
    return {
      node: running.task.node,
      place: locate(write.span),
      hidden: write.carrier !== undefined,
      conditional: !certain || hasOtherWay,
      many: anyMeet(same),
      dropped: same.every((made) => dropped?.has(made) === true),
    };
  });
}
