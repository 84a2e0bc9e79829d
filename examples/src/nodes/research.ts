import { ask, search } from "../services";
import type { StoryState } from "../state";

export async function plan(state: StoryState) {
  const angle = await ask(`Find an angle on ${state.topic}`);
  return { notes: [angle] };
}

export async function searchWeb(state: StoryState) {
  const pages = await search("web", state.topic);
  return { notes: [...state.notes, ...pages] };
}

export async function searchArchive(state: StoryState) {
  const clippings = await search("archive", state.topic);
  return { notes: [...state.notes, ...clippings] };
}
