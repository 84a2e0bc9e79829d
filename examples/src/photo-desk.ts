import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { search } from "./services";

const Photo = Annotation.Root({ photo: Annotation<string> });

const PhotoSearch = Annotation.Root({
  ...Photo.spec,
  topic: Annotation<string>,
  candidates: Annotation<string[]>,
});

export const photoDesk = new StateGraph({ stateSchema: PhotoSearch, output: Photo })
  .addNode("browse", async (state) => ({ candidates: await search("photos", state.topic) }))
  .addNode("choose", (state) => ({ photo: state.candidates[0] ?? "placeholder.jpg" }))
  .addEdge(START, "browse")
  .addEdge("browse", "choose")
  .addEdge("choose", END)
  .compile();
