import { END, ReducedValue, Send, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { z } from "zod";

const Book = new StateSchema({
  manuscript: z.string(),
  chapters: z.array(z.string()).default(() => []),
  digests: new ReducedValue(
    z.array(z.string()).default(() => []),
    {
      reducer: (current, next) => current.concat(next),
    },
  ),
  blurb: z.string().optional(),
});

const splitChapters: typeof Book.Node = (state) => ({
  chapters: state.manuscript.split("\n\n"),
});

async function digestChapter({ text }: { text: string }) {
  return { digests: [text.split(".")[0]] };
}

const writeBlurb: typeof Book.Node = (state) => ({
  blurb: state.digests.join(" / "),
});

export const graph = new StateGraph(Book)
  .addNode("split", splitChapters)
  .addNode("digest", digestChapter)
  .addNode("compose", writeBlurb)
  .addEdge(START, "split")
  .addConditionalEdges(
    "split",
    (state) => state.chapters.map((text) => new Send("digest", { text })),
    ["digest"],
  )
  .addEdge("digest", "compose")
  .addEdge("compose", END)
  .compile();

export const input = {
  manuscript: "The ferry left. Nobody waved.\n\nThe island woke. It rained.",
};
