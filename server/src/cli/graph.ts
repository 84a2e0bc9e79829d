import { groupBySite } from "../ide/sites";
import { analyse, summaryOf } from "./analyse";
import type { GraphCommand } from "./arguments";
import { type GraphFormat, outlineOf } from "./formats/outline";
import type { Result } from "./result";

const FORMATS: Record<GraphCommand["format"], () => Promise<GraphFormat>> = {
  text: async () => (await import("./formats/graph-text")).graphText,
  json: async () => (await import("./formats/graph-json")).graphJson,
  mermaid: async () => (await import("./formats/mermaid")).mermaid,
};

export async function graph({ paths, format }: GraphCommand): Promise<Result> {
  const { report, places } = analyse(paths);
  const sites = groupBySite(report.sites.flatMap(({ variants }) => variants));
  const render = await FORMATS[format]();
  return {
    output: render(
      sites.map((site) => outlineOf(site, places)),
      summaryOf(report),
    ),
  };
}
