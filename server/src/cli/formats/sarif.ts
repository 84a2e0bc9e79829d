import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Sarif from "sarif";
import { version } from "../../../../package.json";
import type { Fix } from "../../fixes/fix";
import { groupBy } from "../../model/collections";
import type { Span } from "../../model/span";
import type { Finding, RuleId } from "../../rules/finding";
import { RULE_IDS, RULES } from "../../rules/registry";
import { readPage } from "../explain";
import type { Places } from "../places";
import { jsonText } from "../terminal";
import type { Checked } from "./checked";

const LEVELS = { error: "error", warning: "warning", info: "note" } as const;

export function sarif(checked: Checked): string {
  const run: Sarif.Run = {
    tool: { driver: { name: "Superstep", version, rules: RULE_IDS.map(descriptorOf) } },
    columnKind: "utf16CodeUnits",
    results: checked.findings.map((finding) => resultOf(finding, checked)),
    properties: { ...checked.summary },
  };
  const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
  return jsonText({ $schema, version: "2.1.0", runs: [run] } satisfies Sarif.Log);
}

function descriptorOf(rule: RuleId): Sarif.ReportingDescriptor {
  const { summary, severity } = RULES[rule];
  return {
    id: rule,
    shortDescription: { text: summary },
    help: { text: `Run \`superstep explain ${rule}\`.`, markdown: readPage(rule) },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function resultOf(finding: Finding, { places, repairsFor }: Checked): Sarif.Result {
  return {
    ruleId: finding.rule,
    ruleIndex: RULE_IDS.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding.message),
    locations: [{ physicalLocation: locationOf(finding.span, places) }],
    relatedLocations: finding.related.map(({ span, message }, id) => ({
      id,
      physicalLocation: locationOf(span, places),
      message: messageOf(message),
    })),
    fixes: repairsFor(finding).map((fix) => fixOf(fix, places)),
  };
}

function fixOf({ title, edits }: Fix, places: Places): Sarif.Fix {
  const artifactChanges = groupBy(edits, ({ span }) => span.file).map((inFile) => ({
    artifactLocation: locationOf(inFile[0].span, places).artifactLocation,
    replacements: inFile.map(({ span, text }) => ({
      deletedRegion: locationOf(span, places).region,
      insertedContent: { text },
    })),
  }));
  return { description: messageOf(title), artifactChanges };
}

function locationOf(
  span: Span,
  places: Places,
): { artifactLocation: Sarif.ArtifactLocation; region: Sarif.Region } {
  const { file, line, column, endLine, endColumn } = places.of(span);
  // A file on another drive has no relative path.
  const uri = isAbsolute(file)
    ? pathToFileURL(file).href
    : file.split("/").map(encodeURIComponent).join("/");
  return {
    artifactLocation: { uri },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

/** In SARIF's plain text, `[text](target)` is a link and `{0}` a placeholder. */
function messageOf(text: string): Sarif.Message {
  const unlinked = text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text;
  return { text: unlinked.replace(/[{}]/g, "$&$&") };
}
