import { END, interrupt, MemorySaver, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { z } from "zod";

const Wire = new StateSchema({
  amount: z.number(),
  rate: z.number().optional(),
  approved: z.boolean().optional(),
  receipt: z.string().optional(),
});

export const graph = new StateGraph(Wire)
  .addNode("quote", () => ({ rate: 1.25 }))
  .addNode("confirm", (state) => ({ approved: interrupt(`Send ${state.amount}?`) === "yes" }))
  .addNode("settle", (state) => ({
    receipt: state.approved ? `sent ${state.amount * (state.rate ?? 1)}` : "cancelled",
  }))
  .addEdge(START, "quote")
  .addEdge("quote", "confirm")
  .addEdge("confirm", "settle")
  .addEdge("settle", END)
  .compile({ checkpointer: new MemorySaver() });

export const input = { amount: 400 };
export const config = { configurable: { thread_id: "wire-1" } };
export const resume = "yes";
