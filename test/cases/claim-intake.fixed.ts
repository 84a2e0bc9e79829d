import { Annotation, END, START, StateGraph } from "@langchain/langgraph";

const Claim = Annotation.Root({
  statement: Annotation<string>,
  photos: Annotation<string[]>,
  summary: Annotation<string>,
  damage: Annotation<string>,
  decision: Annotation<string>,
});

function pickReaders(state: typeof Claim.State) {
  return state.photos.length > 0 ? ["readStatement", "readPhotos"] : ["readStatement"];
}

export const graph = new StateGraph(Claim)
  .addNode("readStatement", (state) => ({ summary: state.statement.toLowerCase() }))
  .addNode("readPhotos", (state) => ({ damage: `${state.photos.length} dents` }))
  .addNode("adjudicate", (state) => ({ decision: state.damage ? "pay" : "ask for photos" }), {
    defer: true,
  })
  .addConditionalEdges(START, pickReaders, ["readStatement", "readPhotos"])
  .addEdge("readStatement", "adjudicate")
  .addEdge("readPhotos", "adjudicate")
  .addEdge("adjudicate", END)
  .compile();

export const input = { statement: "A trolley hit my door", photos: [] };
