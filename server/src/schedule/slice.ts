import { atomsOf, type Guard } from "../model/guard";
import type { Term } from "../model/term";
import { condense, type Condensed, loosen } from "./condense";
import type { Link, Topology, Vertex } from "./topology";

/** What a search is to tell about. */
export interface Focus {
  /** Tasks, each with those of its guards that will be asked about. */
  readonly watched: ReadonlyMap<Vertex, readonly Guard[]>;
  /** Fields of which it will be asked whether they hold a value. */
  readonly holding?: readonly string[];
  /** Also take guessed routes, and let unknown writes give fields a value. */
  readonly guessing?: boolean;
  /** Go on into later invokes on a checkpointed thread, which remembers arrivals at joins. */
  readonly acrossInvokes?: boolean;
  /** Start a subgraph with a key that only its callers pass just in the states that they pass it in. */
  readonly fromCallers?: boolean;
  /** Let every condition go either way on its own: far cheaper, but it shows runs that cannot be. */
  readonly loosely?: boolean;
}

/** The part of a graph that can affect a focus. Nothing outside it needs to be simulated. */
export interface Slice {
  readonly topology: Topology;
  readonly focus: Focus;
  readonly parts: ReadonlyMap<Vertex, Part>;
  /** The fields whose writes change what a guard of the slice tests. */
  readonly tracked: ReadonlySet<string>;
  /** How many tasks of one `Send` are told apart. The last stands for any number more. */
  readonly copies: number;
  readonly restarts: boolean;
}

export interface Part extends Condensed {
  /** Its routes to other parts. */
  readonly links: readonly Link[];
}

const MOST_COPIES = 8;

export function sliceFor(topology: Topology, focus: Focus): Slice {
  const closure = new Closure(topology, focus);
  closure.include(topology.entry);
  for (const field of focus.holding ?? []) closure.track(field);
  for (const [vertex, guards] of focus.watched) closure.watch(vertex, guards);
  const parts = closure.complete();
  const { tracked } = closure;
  const hasJoins = [...parts.keys()].some(({ joins }) => joins.length > 0);
  const restarts = hasJoins && topology.graph.checkpointed && focus.acrossInvokes === true;
  return { topology, focus, parts, tracked, copies: copiesNeeded(parts, focus, tracked), restarts };
}

export function guardsOf({ guards, finishes }: Part): Guard[] {
  return [finishes, ...guards.values()];
}

export function isDrawn(term: Term): boolean {
  return term.scope === "task" && !term.copies;
}

/** The fields whose writes can change the term. */
export function fieldsUnder(term: Term): readonly string[] {
  if (term.copies) return fieldsUnder(term.copies);
  if (term.scope !== "state") return [];
  return term.holds === undefined ? term.fields : [term.holds];
}

class Closure {
  readonly tracked = new Set<string>();
  private readonly needs = new Map<Vertex, { links: Link[]; guards: Set<Guard> }>();
  private readonly changed = new Set<Vertex>();
  private readonly pending: (() => void)[] = [];
  private includesAll = false;

  constructor(
    private readonly topology: Topology,
    private readonly focus: Focus,
  ) {}

  include(vertex: Vertex): { links: Link[]; guards: Set<Guard> } {
    let need = this.needs.get(vertex);
    if (need) return need;
    this.needs.set(vertex, (need = { links: [], guards: new Set() }));
    this.changed.add(vertex);
    this.pending.push(() => this.includeCauses(vertex));
    return need;
  }

  watch(vertex: Vertex, guards: readonly Guard[]): void {
    const known = this.include(vertex).guards;
    for (const guard of guards) {
      // A step counts only if all its tasks finish, so to ask that again says nothing.
      if (typeof guard === "boolean" || guard === vertex.task.finishes || known.has(guard))
        continue;
      known.add(guard);
      this.changed.add(vertex);
    }
  }

  track(field: string): void {
    if (this.tracked.has(field)) return;
    this.tracked.add(field);
    if (this.tracked.size === 1) this.pending.push(() => this.includeUnknownWriters());
    this.pending.push(() => {
      for (const { vertex, write } of this.topology.writesTo.get(field) ?? []) {
        this.watch(vertex, [write.when]);
      }
    });
  }

  /** Only what the condensed guards still test is tracked, which can bring in further guards. */
  complete(): Map<Vertex, Part> {
    const parts = new Map<Vertex, Part>();
    while (this.pending.length > 0) {
      for (let work = this.pending.pop(); work; work = this.pending.pop()) work();
      for (const vertex of this.changed) {
        const { links, guards } = this.include(vertex);
        const restate = this.focus.loosely ? loosen : condense;
        const part = { links, ...restate([...guards], vertex.task.finishes) };
        parts.set(vertex, part);
        for (const { term } of guardsOf(part).flatMap(atomsOf)) {
          for (const field of fieldsUnder(term)) this.track(field);
        }
      }
      this.changed.clear();
    }
    return parts;
  }

  private includeCauses(vertex: Vertex): void {
    for (const link of vertex.incoming) {
      if (link.route.guessed && !this.focus.guessing) continue;
      this.include(link.from).links.push(link);
      this.watch(link.from, [link.when, link.route.send?.twice ?? false]);
    }
    if (!vertex.deferred || this.includesAll) return;
    // Any other task can hold a deferred one back.
    this.includesAll = true;
    for (const other of this.topology.vertices) this.include(other);
  }

  private includeUnknownWriters(): void {
    for (const vertex of this.topology.vertices) {
      if (vertex.stopsBefore || vertex.stopsAfter) this.include(vertex);
      for (const gap of vertex.task.gaps)
        if (gap.hides === "writes") this.watch(vertex, [gap.when]);
    }
  }
}

/**
 * Two copies make any pair. A further one matters only where it can go a way of its own that the
 * pair needs: to a member of a join, to a task that delays a deferred one, or to a tracked write.
 */
function copiesNeeded(
  parts: ReadonlyMap<Vertex, Part>,
  focus: Focus,
  tracked: ReadonlySet<string>,
): number {
  let helpers = Math.min(tracked.size, 1);
  let ways = 0;
  for (const [{ task, joins, deferred }, { guards }] of parts) {
    for (const { members } of joins) helpers += 2 * (members.length - 1);
    if (deferred) helpers++;
    if (task.sent) ways += [...guards.values()].filter(hasDraws).length;
  }
  // Three `Overwrite`s conflict on an empty field, where two do not.
  const fewest = focus.holding?.length ? 3 : 2;
  return focus.loosely ? fewest : Math.max(fewest, Math.min(2 + helpers, 1 + ways, MOST_COPIES));
}

function hasDraws(guard: Guard): boolean {
  return atomsOf(guard).some(({ term }) => isDrawn(term));
}
