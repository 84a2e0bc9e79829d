import type { Fix } from "../../server/src/fixes/fix";
import type { Finding } from "../../server/src/rules/finding";
import { workspaceOf } from "../support/workspace";

export const MOST_ROUNDS = 10;

export interface Settled {
  readonly files: Record<string, string>;
  /** The fixes that were taken, in order. */
  readonly taken: readonly Fix[];
  readonly rounds: number;
  /** Every finding of the fixed project. */
  readonly findings: readonly Finding[];
}

/**
 * Takes the first fix of each chosen finding until none is left that has one. A round goes once
 * through the findings that it starts with; those that they bring up wait for the next.
 */
export function settle(
  tree: Readonly<Record<string, string>>,
  chooses: (finding: Finding) => boolean,
): Settled {
  const workspace = workspaceOf(tree);
  const taken: Fix[] = [];
  let rounds = 0;
  for (; rounds <= MOST_ROUNDS; rounds++) {
    const before = taken.length;
    for (const subject of workspace.findings.filter(chooses).map(subjectOf)) {
      const finding = workspace.findings.find((it) => chooses(it) && subjectOf(it) === subject);
      const fix = finding && workspace.fixesFor(finding).find(({ suppresses }) => !suppresses);
      if (!fix) continue;
      workspace.apply(fix);
      taken.push(fix);
    }
    if (taken.length === before) break;
  }
  const files = Object.fromEntries(Object.keys(tree).map((name) => [name, workspace.text(name)]));
  return { files, taken, rounds, findings: workspace.findings };
}

function subjectOf({ rule, graph, fields }: Finding): string {
  return JSON.stringify([rule, graph?.site.file, graph?.name, fields]);
}
