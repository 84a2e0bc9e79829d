import type { Summary } from "../analyse";
import { jsonText } from "../terminal";
import type { Outline } from "./outline";

export function graphJson(outlines: readonly Outline[], summary: Summary): string {
  const graphs = outlines.map(({ play, ...outline }) => ({
    ...outline,
    steps: play()?.run.map((step) => step.map(({ task, count }) => ({ node: task.node, count }))),
  }));
  return jsonText({ graphs, summary });
}
