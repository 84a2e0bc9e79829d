import type { TaskWrite } from "./finding";
import { code, nodeName } from "./wording";

/** Who makes a write, as the start of a sentence. */
export function writerOf({ task, write }: TaskWrite): string {
  if (write.tool !== undefined) return `Tool ${code(write.tool)}`;
  if (write.through === "error-handler") return `The error handler of ${code(task.node)}`;
  return `Node ${code(task.node)}`;
}

export function routerOf(node: string): string {
  return `The router of ${nodeName(node)}`;
}
