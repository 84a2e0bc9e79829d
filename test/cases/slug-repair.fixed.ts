import { END, Overwrite, ReducedValue, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { z } from "zod";

const Page = new StateSchema({
  slug: z.string(),
  problems: new ReducedValue(
    z.array(z.string()).default(() => []),
    {
      reducer: (current, next) => current.concat(next),
    },
  ),
});

const validate: typeof Page.Node = (state) => ({
  problems: /\s/.test(state.slug) ? ["has spaces"] : [],
});

const repair: typeof Page.Node = (state) => ({
  slug: state.slug.replace(/\s+/g, "-"),
  problems: new Overwrite([]),
});

export const graph = new StateGraph(Page)
  .addNode("validate", validate)
  .addNode("repair", repair)
  .addEdge(START, "validate")
  .addConditionalEdges("validate", (state) => (state.problems.length ? "repair" : END), [
    "repair",
    END,
  ])
  .addEdge("repair", "validate")
  .compile();

export const input = { slug: "spring sale" };
