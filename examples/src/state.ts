import { Annotation } from "@langchain/langgraph";
import { EphemeralValue } from "@langchain/langgraph/channels";

const append = (all: string[], more: string[]): string[] => [...all, ...more];

export const Story = Annotation.Root({
  topic: Annotation<string>,
  notes: Annotation<string[]>,
  photo: Annotation<string>,
  headline: Annotation<string>,
  draft: Annotation<string>,
  doubts: Annotation<string[]>({ reducer: append, default: () => [] }),
  history: Annotation<string[]>({ reducer: append, default: () => [] }),
  feedback: new EphemeralValue<string>(),
});

export type StoryState = typeof Story.State;
