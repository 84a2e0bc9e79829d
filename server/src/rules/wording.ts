import { START } from "../model/graph";

const MOST_NAMES = 4;

/** A name as messages show it. A message is one line, whatever the name holds. */
export function code(name: string): string {
  return `\`${name.replaceAll(/\s*[\r\n]\s*/g, " ")}\``;
}

export function nodeName(node: string): string {
  return code(node === START ? "START" : node);
}

/** "`a`, `b` and `c`", or "`a`, `b`, `c` and 7 more". */
export function listOf(names: readonly string[]): string {
  const shown = names.slice(0, names.length > MOST_NAMES ? MOST_NAMES - 1 : MOST_NAMES).map(code);
  const last = shown.length < names.length ? `${names.length - shown.length} more` : shown.pop();
  return shown.length > 0 ? `${shown.join(", ")} and ${last}` : (last ?? "");
}
