import { END, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { checkEachClaim, factCheck, review, verdict } from "./nodes/checking";
import { plan, searchArchive, searchWeb } from "./nodes/research";
import { write } from "./nodes/writing";
import { photoDesk } from "./photo-desk";
import { Story } from "./state";

export const newsroom = new StateGraph(Story)
  .addNode("plan", plan)
  .addNode("web", searchWeb)
  .addNode("archive", searchArchive)
  .addNode("photos", photoDesk)
  .addNode("write", write)
  .addNode("factCheck", factCheck)
  .addNode("review", review)
  .addEdge(START, "plan")
  .addEdge("plan", "web")
  .addEdge("plan", "archive")
  .addEdge("plan", "photos")
  .addEdge(["web", "archive", "photos"], "write")
  .addConditionalEdges("write", checkEachClaim, ["factCheck"])
  .addEdge("factCheck", "review")
  .addConditionalEdges("review", verdict, {
    revise: "write",
    publish: END,
  })
  .compile({ checkpointer: new MemorySaver() });
