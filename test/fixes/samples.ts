import { readdirSync, readFileSync } from "node:fs";
import { withImports } from "./programs";
import type { Scenario } from "./scenarios";

export interface Sample extends Scenario {
  readonly source: Readonly<Record<string, string>>;
  /** Whether only its types show what is meant, so that it has no twin in JavaScript. */
  readonly needsTypes?: boolean;
}

const FOLDER = new URL("samples/", import.meta.url);

/**
 * The programs of `samples/*.md`. Under each heading come a JSON block with what the first fixes
 * have to give, and the files. Those in TypeScript leave out their imports of the library.
 */
export const SAMPLES: readonly Sample[] = readdirSync(FOLDER).flatMap((page) =>
  readFileSync(new URL(page, FOLDER), "utf8").split(/^## /m).slice(1).map(sampleOf),
);

function sampleOf(section: string): Sample {
  const [facts, ...files] = section.matchAll(/^```\w+ ?(\S*)\r?\n(.*?)^```/gms);
  const { titles, zod, ...expected } = JSON.parse(facts![2]!);
  const source = Object.fromEntries(
    files.map(([, name, code]) => [name, name!.endsWith(".ts") ? withImports(code!, zod) : code]),
  );
  return { name: /.*/.exec(section)![0], source, titles: new RegExp(titles), ...expected };
}
