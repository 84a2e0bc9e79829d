import { unique } from "../model/collections";
import { atomsOf, type Guard } from "../model/guard";
import type { Term } from "../model/term";
import { rankOf } from "./diagram";
import { fieldsUnder, isDrawn, type Slice } from "./slice";
import { indexBy, type Link, type Vertex } from "./topology";

/** Something that needs variables. */
export type Subject =
  | { readonly kind: "task"; readonly vertex: Vertex }
  /** A term as the guards of one task use it. */
  | { readonly kind: "term"; readonly vertex: Vertex; readonly term: Term }
  | { readonly kind: "field"; readonly name: string };

/** A term that decides the writes of more fields than this does not draw them together. */
const MOST_TIES = 2;

/**
 * An order in which what depends on each other stands close: each branch of the graph in one
 * piece, a condition just before the task that it starts, a field beside what decides its writes.
 * In such an order forty independent branches cost forty times one, and not 2^40.
 */
export function orderOfSubjects(slice: Slice): Subject[] {
  const order: Subject[] = [];
  const placeTerms = termPlacer(slice, order);
  const entered = new Set<Vertex>();
  const stack: Link[] = [];
  const placeGuard = (vertex: Vertex, guard: Guard | undefined): void =>
    placeTerms(vertex, condensedOf(slice, vertex, guard));
  const enter = (vertex: Vertex): void => {
    const part = slice.parts.get(vertex);
    if (!part || entered.has(vertex)) return;
    entered.add(vertex);
    order.push({ kind: "task", vertex });
    placeTerms(vertex, part.finishes);
    const routing = new Set(part.links.flatMap(({ when, route }) => [when, route.send?.twice]));
    for (const guard of part.guards.keys()) if (!routing.has(guard)) placeGuard(vertex, guard);
    for (const link of part.links.toSorted((a, b) => rankOf(a.when) - rankOf(b.when)))
      stack.push(link);
  };
  for (const root of slice.parts.keys()) {
    enter(root);
    for (let link = stack.pop(); link; link = stack.pop()) {
      placeGuard(link.from, link.when);
      placeGuard(link.from, link.route.send?.twice);
      enter(link.to);
    }
  }
  for (const name of slice.tracked) order.push({ kind: "field", name });
  return order;
}

type TermUse = Extract<Subject, { kind: "term" }>;

/** Places a guard's terms, each with the fields and terms that are tied to it by writes. */
function termPlacer(slice: Slice, order: Subject[]): (vertex: Vertex, guard: Guard) => void {
  const ties = [...slice.tracked].flatMap((name) =>
    (slice.topology.writesTo.get(name) ?? [])
      .flatMap(({ vertex, write }) => usesIn(vertex, condensedOf(slice, vertex, write.when)))
      .map((use) => ({ name, use })),
  );
  const tiesByTerm = indexBy(ties, ({ use }) => use.term);
  const tiesByField = indexBy(ties, ({ name }) => name);
  const fieldsDecidedBy = (term: Term): string[] => {
    const names = unique((tiesByTerm.get(term) ?? []).map(({ name }) => name));
    return names.length > MOST_TIES ? [] : names;
  };
  const placedFields = new Set<string>();
  const placedTerms = new Map<Term, Set<Vertex | undefined>>();
  const isNew = ({ term, vertex }: TermUse): boolean => {
    const owners = placedTerms.get(term) ?? new Set();
    const before = owners.size;
    placedTerms.set(term, owners.add(isDrawn(term) ? vertex : undefined));
    return owners.size > before;
  };

  return (vertex, guard) => {
    const stack = usesIn(vertex, guard);
    for (let use = stack.pop(); use; use = stack.pop()) {
      if (!isNew(use)) continue;
      order.push(use);
      for (const name of [...fieldsUnder(use.term), ...fieldsDecidedBy(use.term)]) {
        if (placedFields.has(name)) continue;
        placedFields.add(name);
        order.push({ kind: "field", name });
        for (const tie of tiesByField.get(name) ?? []) {
          if (fieldsDecidedBy(tie.use.term).length > 0) stack.push(tie.use);
        }
      }
    }
  };
}

function condensedOf({ parts }: Slice, vertex: Vertex, guard: Guard = false): Guard {
  return parts.get(vertex)?.guards.get(guard) ?? false;
}

/** From the leaves to the root, since the guard's own order is one in which it is small. */
function usesIn(vertex: Vertex, guard: Guard): TermUse[] {
  const atoms = atomsOf(guard).toSorted((left, right) => left.rank - right.rank);
  return unique(atoms.map(({ term }) => term)).map((term) => ({ kind: "term", vertex, term }));
}
