import { atomsOf, exists, type Guard } from "../model/guard";
import type { Term } from "../model/term";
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

export interface Part {
  /** Its routes to other parts. */
  readonly links: Link[];
  readonly guards: Set<Guard>;
  finishes: Guard;
}

const MOST_COPIES = 8;

export function sliceFor(topology: Topology, focus: Focus): Slice {
  const closure = new Closure(topology, focus.guessing ?? false);
  closure.include(topology.entry);
  for (const field of focus.holding ?? []) closure.track(field);
  for (const [vertex, guards] of focus.watched) closure.watch(vertex, guards);
  closure.complete();
  const { parts, tracked } = closure;
  const hasJoins = [...parts.keys()].some(({ joins }) => joins.length > 0);
  const restarts = hasJoins && topology.graph.checkpointed && focus.acrossInvokes === true;
  return { topology, focus, parts, tracked, copies: copiesNeeded(parts, tracked), restarts };
}

export function isDrawn(term: Term): boolean {
  return term.scope === "task";
}

/** The fields whose writes can change the term. */
export function fieldsUnder(term: Term): readonly string[] {
  if (term.scope !== "state") return [];
  return term.holds === undefined ? term.fields : [term.holds];
}

class Closure {
  readonly parts = new Map<Vertex, Part>();
  readonly tracked = new Set<string>();
  private readonly pending: (() => void)[] = [];
  private includesAll = false;

  constructor(
    private readonly topology: Topology,
    private readonly guessing: boolean,
  ) {}

  include(vertex: Vertex): Part {
    const known = this.parts.get(vertex);
    if (known) return known;
    const part: Part = { links: [], guards: new Set(), finishes: true };
    this.parts.set(vertex, part);
    this.pending.push(() => this.includeCauses(vertex));
    return part;
  }

  watch(vertex: Vertex, guards: readonly Guard[]): void {
    const part = this.include(vertex);
    for (const guard of guards) {
      // A step counts only if all its tasks finish, so to ask that again says nothing.
      if (typeof guard === "boolean" || guard === vertex.task.finishes) continue;
      part.guards.add(guard);
      this.trackFieldsOf(guard);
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

  complete(): void {
    for (let work = this.pending.pop(); work; work = this.pending.pop()) work();
    for (const [{ task }, part] of this.parts) {
      const drawsElsewhere = [...part.guards].some(hasDraws);
      part.finishes = drawsElsewhere ? task.finishes : exists(task.finishes, isDrawn);
    }
  }

  private includeCauses(vertex: Vertex): void {
    this.trackFieldsOf(vertex.task.finishes);
    for (const link of vertex.incoming) {
      if (link.route.guessed && !this.guessing) continue;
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
      for (const gap of vertex.task.gaps)
        if (gap.hides === "writes") this.watch(vertex, [gap.when]);
    }
  }

  private trackFieldsOf(guard: Guard): void {
    for (const { term } of atomsOf(guard)) for (const field of fieldsUnder(term)) this.track(field);
  }
}

/**
 * Two copies make any pair. A further one matters only where it can go a way of its own that the
 * pair needs: to a member of a join, to a task that delays a deferred one, or to a tracked write.
 */
function copiesNeeded(parts: ReadonlyMap<Vertex, Part>, tracked: ReadonlySet<string>): number {
  let helpers = tracked.size;
  let ways = 0;
  for (const [{ task, joins, deferred }, { guards }] of parts) {
    for (const { members } of joins) helpers += 2 * (members.length - 1);
    if (deferred) helpers++;
    if (task.sent) ways += [...guards].filter(hasDraws).length;
  }
  // Three `Overwrite`s conflict on an empty field, where two do not.
  const fewest = tracked.size > 0 ? 3 : 2;
  return Math.max(fewest, Math.min(2 + helpers, 1 + ways, MOST_COPIES));
}

function hasDraws(guard: Guard): boolean {
  return atomsOf(guard).some(({ term }) => isDrawn(term));
}
