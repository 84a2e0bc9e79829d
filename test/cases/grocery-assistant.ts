import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { tool, type ToolRuntime } from "@langchain/core/tools";
import {
  Annotation,
  Command,
  END,
  MessagesAnnotation,
  START,
  StateGraph,
} from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { z } from "zod";

const Shopping = Annotation.Root({
  ...MessagesAnnotation.spec,
  basket: Annotation<Record<string, number>>,
});

const addToBasket = tool(
  async ({ item, quantity }, runtime: ToolRuntime) =>
    new Command({
      update: {
        basket: { [item]: quantity },
        messages: [new ToolMessage({ content: `added ${item}`, tool_call_id: runtime.toolCallId })],
      },
    }),
  {
    name: "add_to_basket",
    description: "Put an item in the basket.",
    schema: z.object({ item: z.string(), quantity: z.number() }),
  },
);

async function assistant(state: typeof Shopping.State) {
  if (state.messages.length > 1) return { messages: [new AIMessage("All in.")] };
  const tool_calls = ["leeks", "oats"].map((item) => ({
    id: `call_${item}`,
    name: "add_to_basket",
    args: { item, quantity: 2 },
  }));
  return { messages: [new AIMessage({ content: "", tool_calls })] };
}

export const graph = new StateGraph(Shopping)
  .addNode("assistant", assistant)
  .addNode("tools", new ToolNode([addToBasket]))
  .addEdge(START, "assistant")
  .addConditionalEdges("assistant", toolsCondition, ["tools", END])
  .addEdge("tools", "assistant")
  .compile();

export const input = { messages: [new HumanMessage("Two leeks and two bags of oats, please.")] };
