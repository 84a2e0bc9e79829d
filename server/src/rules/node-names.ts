import { groupBy } from "../model/collections";
import { END, type Graph, START } from "../model/graph";
import { anyOf, type Guard } from "../model/guard";
import { closestName, didYouMean, type Guess } from "./closest-name";

/** When a node of a given name is in the graph. Always, as far as one can tell, if some were not seen. */
export function presenceIn(graph: Graph): (name: string) => Guard {
  if (graph.gaps.some(({ hides }) => hides === "nodes")) return () => true;
  const groups = groupBy(graph.nodes, ({ name }) => name);
  const guards = new Map(groups.map((same) => [same[0].name, anyOf(same.map(({ when }) => when))]));
  return (name) => guards.get(name) ?? false;
}

/** The destination that an unknown name probably stands for, and the sentence that says so. */
export function meantName(name: string, candidates: readonly string[]): Guess {
  const suggestion = closestName(
    name,
    candidates.filter((candidate) => candidate !== name),
  );
  const constant = suggestion === END ? "END" : suggestion === START && "START";
  return {
    suggestion,
    hint: constant ? ` Did you mean the constant \`${constant}\`?` : didYouMean(suggestion),
  };
}
