import { CASES } from "../cases/cases";
import { testScenarios } from "./scenarios";

const TITLES: Record<string, RegExp> = {
  "chapter-digest": /^Add a reducer to `digests` that appends$/,
  "listing-enrichment": /^Return only the changed keys from `\w+` and `\w+`$/,
  "trip-planner": /^Give `\w+Desk` and `\w+Desk` an output schema/,
  "subtitle-review": /^Delete the static edge from `draft` to `deliver`/,
  "podcast-release": /^Make `pack` wait for `paintCover` and `writeNotes` with one list edge$/,
  "grocery-assistant": /^Add a reducer to `basket` that merges the keys$/,
  "recipe-audit": /^Put the reducer of `warnings` back in effect/,
  "parcel-tracking": /^Give `customs` an input schema without `scans`$/,
  "slug-repair": /^Clear `problems` with `new Overwrite\(\[\]\)`$/,
  "ticket-routing": /^Write `priority` instead of `urgency`$/,
  "claim-intake": /separate edges and `defer: true`/,
  "wire-approval": /^Make `rate` an ordinary checkpointed field/,
  "firmware-rollout": /^Turn the router into a node/,
  "auction-bids": /^Make the reducer of `bids` return a new value/,
  "survey-rollup": /^Share the first declaration of `themes`/,
};

testScenarios(
  CASES.map(({ name, source, fixedResult }) => ({
    name,
    source,
    titles: TITLES[name]!,
    // Nothing but the lack of a writer links `urgency` to `priority`.
    preferred: name !== "ticket-routing",
    result: fixedResult,
    exact: true,
    lacks:
      /reducer/.test(source) || TITLES[name]!.source.startsWith("^Add a reducer")
        ? []
        : ["reducer"],
  })),
);
