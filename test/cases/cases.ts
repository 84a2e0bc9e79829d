import { readFileSync } from "node:fs";
import expected from "./expected.json";

/** A small graph after a public bug report, with a twin in which the bug is fixed. */
export interface Case {
  readonly name: string;
  readonly source: string;
  readonly fixedSource: string;
  readonly rule: string;
  readonly field?: string;
  /** What the library does with `source`. */
  readonly observed: string;
  readonly fix: string;
  /** What the fixed twin gives, in the form of `plainResult`. */
  readonly fixedResult: Record<string, unknown>;
}

export const CASES: readonly Case[] = Object.entries(expected).map(([name, facts]) => ({
  name,
  source: read(`${name}.ts`),
  fixedSource: read(`${name}.fixed.ts`),
  ...facts,
}));

/** A graph's result as JSON data, with each message as `type:text`. */
export function plainResult(result: Record<string, any>): Record<string, unknown> {
  const messages = result.messages?.map((message: any) => `${message.type}:${message.text}`);
  return JSON.parse(JSON.stringify({ ...result, messages }));
}

function read(file: string): string {
  return readFileSync(new URL(file, import.meta.url), "utf8");
}
