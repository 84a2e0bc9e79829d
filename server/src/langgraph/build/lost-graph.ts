import type ts from "typescript";
import { spanOf } from "../../evaluate/syntax";
import type { Reading } from "../reading";
import { emptySchema } from "../state/read-schema";
import { Builder } from "./builder";

/** A graph of which nothing could be read is still a graph, and must not pass as clean. */
export function noteLostGraph(reading: Reading, site: ts.Node, reason: string): void {
  const builder = new Builder(reading, site, { state: emptySchema(site) });
  for (const hides of ["nodes", "fields"] as const)
    builder.plan.gaps.push({ hides, reason, span: spanOf(site), when: true });
  builder.asCompiled();
}
