import type { Graph } from "../model/graph";
import type { Finding } from "../rules/finding";
import type { Project } from "../source/project";
import { loosenNodeLists } from "./edit/node-lists";
import { Patch } from "./edit/patch";
import { tidyUnusedNames } from "./edit/unused";
import type { Edit, FixContext } from "./fix";

/** A finding in a graph, and the workspace that it is to be fixed in. */
export interface Problem {
  readonly finding: Finding;
  readonly graph: Graph;
  readonly context: FixContext;
}

/** One entry of the menu, as ways to make it, best first. The first that works is offered. */
export type Remedy = readonly Draft[];

/** Puts its edits into the patch and returns its title, or throws `Inapplicable`. */
export type Draft = (patch: Patch) => string;

export interface Proposal extends Readonly<
  Pick<Patch, "doubtful" | "certain" | "uncovers" | "expects">
> {
  readonly title: string;
  readonly edits: readonly Edit[];
}

export function propose(draft: Draft, project: Project, graph?: Graph): Proposal | undefined {
  const patch = new Patch(project);
  let proposal: Proposal | undefined;
  patch.attempt(() => {
    const title = draft(patch);
    if (graph) loosenNodeLists(patch, graph);
    tidyUnusedNames(patch);
    const { certain, uncovers, expects } = patch;
    proposal = {
      title,
      edits: patch.edits(),
      doubtful: patch.doubtful,
      certain,
      uncovers,
      expects,
    };
  });
  return proposal;
}

/** The same draft, never preferred. */
export function doubtful(draft: Draft): Draft {
  return (patch) => {
    patch.doubtful = true;
    return draft(patch);
  };
}
