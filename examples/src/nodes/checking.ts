import { Send } from "@langchain/langgraph";
import { search } from "../services";
import type { StoryState } from "../state";

export function checkEachClaim(state: StoryState) {
  return state.draft
    .split(". ")
    .filter(Boolean)
    .map((claim) => new Send("factCheck", { claim }));
}

export async function factCheck({ claim }: { claim: string }) {
  const sources = await search("archive", claim);
  return { doubts: sources.length > 0 ? [] : [claim] };
}

export function review(state: StoryState) {
  return {
    feedback: `Find sources for ${state.doubts.join(", ")}`,
    history: [...state.history, state.draft],
  };
}

export function verdict(state: StoryState) {
  return state.doubts.length > 0 && state.history.length < 3 ? "revise" : "publish";
}
