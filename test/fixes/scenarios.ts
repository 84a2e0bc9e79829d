import { beforeAll, expect, test } from "vitest";
import { plainResult } from "../cases/cases";
import { filesOf, manifestFor, runOnLibrary, type Source, type Version } from "../support/library";
import { settle, type Settled } from "./settle";
import { typeErrors } from "./type-errors";

/** A faulty program, and what taking the first fix of each finding has to make of it. */
export interface Scenario {
  readonly name: string;
  readonly source: Source;
  readonly version?: Version;
  /** What the title of every fix that is taken says. */
  readonly titles: RegExp;
  /** Whether those fixes are preferred; by default they are. */
  readonly preferred?: boolean;
  /** Keys of the result on the library, with messages as `type:text`. */
  readonly result: Record<string, unknown>;
  /** Whether `result` lists every key. */
  readonly exact?: boolean;
  /** The rules that still have a finding afterwards; by default none. */
  readonly left?: readonly string[];
  readonly contains?: readonly string[];
  readonly lacks?: readonly string[];
}

/** Declares a test for each scenario. The type check of all of them is one run of the compiler. */
export function testScenarios(scenarios: readonly Scenario[]): void {
  let outcomes: Settled[];
  let errors: string[][];
  const versionOf = (index: number) => scenarios[index]!.version ?? "1.7.5";

  beforeAll(() => {
    const trees = scenarios.map(({ source }, index) => ({
      "package.json": manifestFor(versionOf(index)),
      ...filesOf(source),
    }));
    outcomes = trees.map((tree) => settle(tree, ({ severity }) => severity !== "info"));
    errors = typeErrors(outcomes.map(({ files }, index) => ({ files, version: versionOf(index) })));
  });

  test.for(scenarios.map((scenario, index) => [scenario.name, index] as const))(
    "%s",
    async ([, index]) => {
      const {
        titles,
        preferred = true,
        result,
        exact,
        contains = [],
        lacks = [],
      } = scenarios[index]!;
      const { files, taken, findings } = outcomes[index]!;
      const { "package.json": _manifest, ...sources } = files;
      const text = Object.values(sources).join("\n");
      const outcome = await runOnLibrary(sources, { version: versionOf(index) });
      const values = plainResult(outcome.result ?? {});
      const actual = {
        fixes: taken.map((fix) => ({ title: fix.title, preferred: fix.preferred })),
        left: findings.filter(({ rule }) => rule !== "discarded-write").map(({ rule }) => rule),
        typeErrors: errors[index],
        thrown: outcome.error?.message,
        result: exact
          ? values
          : Object.fromEntries(Object.keys(result).map((key) => [key, values[key]])),
        missing: contains.filter((part) => !text.includes(part)),
        unwanted: lacks.filter((part) => text.includes(part)),
      };
      const fix = { title: expect.stringMatching(titles), preferred };
      expect(actual, `${JSON.stringify(actual)}\n${text}`).toEqual({
        fixes: Array.from({ length: Math.max(1, taken.length) }, () => fix),
        left: scenarios[index]!.left ?? [],
        typeErrors: [],
        result,
        missing: [],
        unwanted: [],
      });
    },
  );
}
