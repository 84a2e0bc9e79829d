import { ask } from "../services";
import type { StoryState } from "../state";

export async function write(state: StoryState) {
  const brief = state.feedback ?? "Write the story";
  const draft = await ask(`${brief}: ${state.notes.join(". ")}`);
  return { draft, headLine: await ask(`Give ${state.topic} a headline`) };
}
