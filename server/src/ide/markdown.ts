const LONGEST_CODE = 60;
const LONGEST_LIST = 12;

/** Any text as inline code, on one line and of a length that fits a hover. */
export function code(text: string): string {
  const characters = Array.from(text.replace(/\s+/g, " "));
  const line =
    characters.length > LONGEST_CODE
      ? `${characters.slice(0, LONGEST_CODE - 1).join("")}…`
      : characters.join("") || " ";
  const fence = fenceFor(line, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + line + padding + fence;
}

/** A message or a gap's reason: plain text with names in backticks. */
export function prose(text: string): string {
  return text
    .split(/`([^`]*)`/)
    .map((part, index) => (index % 2 === 1 ? code(part) : escape(part)))
    .join("");
}

export function traceBlock(trace: string): string {
  const fence = fenceFor(trace, 3);
  return `${fence}superstep-trace\n${trace}\n${fence}`;
}

/** Joins pieces of Markdown, and counts those that would make the line too long. */
export function inlineList(items: readonly string[], separator = ", "): string {
  const hidden = items.length - LONGEST_LIST;
  if (hidden <= 1) return items.join(separator);
  return `${items.slice(0, LONGEST_LIST).join(separator)} and ${hidden} more`;
}

/** A heading line above a bullet for each line that there is. */
export function card(heading: string, lines: readonly (string | false | undefined)[]): string {
  const bullets = lines.flatMap((line) => (line ? [`- ${line}`] : []));
  return [heading, "", ...bullets].join("\n");
}

export function stacked(cards: readonly string[]): string {
  return cards.join("\n\n---\n\n");
}

function escape(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_~[\]<>&|$:@.](?!(?<=[:.])(?:\s|$))/g, "\\$&");
}

function fenceFor(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), least));
}
