import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RuleId } from "../rules/finding";
import { RULE_IDS, rulePage } from "../rules/registry";
import { choose } from "./arguments";
import type { Result } from "./result";

export function explain(rule: string | undefined): Result {
  return { output: readPage(choose("rule", rule, RULE_IDS)) };
}

export function readPage(rule: RuleId): string {
  // The bundle runs from `dist/`, and the pages ship beside that folder.
  return readFileSync(join(__dirname, "..", rulePage(rule)), "utf8").trimEnd();
}
