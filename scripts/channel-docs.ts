import { format, resolveConfig } from "prettier";
import {
  CHANNEL_ROWS,
  type ChannelRow,
  CHECKPOINTS,
  FRAGILE_CLASS,
  FRAGILE_TYPES,
  LIFETIMES,
  NEXT_RUNS,
  OLDER_BEHAVIOURS,
  optionsText,
  QUIRKS,
  RESUMES,
  TWO_WRITES,
  UNTRACKED_STORES,
} from "../server/src/model/channel-facts";
import { NEWEST_VERSION } from "../server/src/model/version";

export const CHANNEL_DOCS_FILE = "docs/channels.md";

export async function channelDocs(): Promise<string> {
  const options = await resolveConfig(CHANNEL_DOCS_FILE);
  const page = [introduction(), twoWrites(), persistence(), TRIGGERS, olderVersions()].join("\n\n");
  return format(page, { ...options, parser: "markdown" });
}

function introduction(): string {
  return `<!-- Made by \`npm run docs\` from server/src/model/channel-facts.ts and scripts/channel-docs.ts. -->

# Channels

Every state field is a channel. A graph runs in steps: all tasks of a step read the same state, and
at its end their writes are grouped by field and handed to the channels. The channel's class decides
what happens then. Hover says the same as this page, for the LangGraph.js version of your project.

The tables describe ${NEWEST_VERSION.join(".")}. \`test/ide/channel-facts.test.ts\` checks them on that version with a
\`MemorySaver\`, and the facts of each class on 0.4.10 and 0.2.74 as well.`;
}

function twoWrites(): string {
  const rows = CHANNEL_ROWS.map((row) => [
    rowName(row),
    TWO_WRITES[row.twoWrites],
    row.errorCode ? `\`${row.errorCode}\`` : "",
  ]);
  return `## Two writes in one step

It is writes that count, not nodes or values: one task can write twice, and equal values collide too.
Writes are applied by node name, then \`Send\` tasks in the order sent, so "the newest" has nothing to
do with which task finished last.

${table(["Class", "Two writes", "Error code"], rows)}

A field without a reducer is a \`LastValue\`, and one with a reducer a \`BinaryOperatorAggregate\`.
\`guard\` is on unless it is turned off. \`@langchain/langgraph/channels\` exports the \`UntrackedValue\`
channel as \`UntrackedValueChannel\`.`;
}

function persistence(): string {
  const rows = CHANNEL_ROWS.map((row) => [
    rowName(row),
    LIFETIMES[row.lifetime],
    CHECKPOINTS[row.checkpoint],
    RESUMES[row.resume],
    NEXT_RUNS[row.nextRun],
  ]);
  const fates = [...FRAGILE_TYPES].map(([type, fate]) => [`\`${type}\``, fate]);
  return `## Lifetime and checkpoints

A resume continues a run after an interrupt. The next run is a new \`invoke\` on the same thread. Both
need a checkpointer.

${table(["Class", "Lifetime", "Checkpoint", "Resume", "Next run"], rows)}

Ephemeral and untracked are easily mixed up. An ephemeral value **is** checkpointed, and is cleared
after one step. An untracked value is **not** checkpointed, and is not cleared during a run.

${list(quirks())}

### Where an untracked value does get stored

The channel saves nothing, but the value still reaches the checkpointer when it travels:

${list(Object.values(UNTRACKED_STORES))}

### Values that do not come back

A value is intact during a run. The damage shows after a resume, in the next run, or in \`getState\`.
\`Map\`, \`Set\` and \`RegExp\` come back as they were.

${table(["Type", "In a checkpoint, it"], [...fates, ["your own class", FRAGILE_CLASS]])}`;
}

const TRIGGERS = `## Versions and triggers

Besides the values, a checkpoint holds a version for each channel (\`channel_versions\`) and, for each
node, the versions that it has seen (\`versions_seen\`). A version goes up in each step that changes the
channel. A write to an untracked value raises it too, and so does the clearing of an ephemeral one.

Versions are how the library picks the next step: a node runs when one of its trigger channels holds a
value and has a version that the node has not seen. State fields are no triggers, so writing one never
starts a node. The triggers are hidden channels that edges, routers and \`goto\` write:

| In your code | Trigger channel | Effect |
| --- | --- | --- |
| an edge, route or \`goto\` to \`c\` | \`branch:to:c\`, an unguarded \`EphemeralValue\` | \`c\` runs once in the next step, however many lead to it |
| \`addEdge(["a", "b"], "c")\` | \`join:a+b:c\`, a \`NamedBarrierValue\` | \`c\` runs in the step after the last member; the barrier then resets |
| \`defer: true\` on \`c\` | \`LastValueAfterFinish\` and \`NamedBarrierValueAfterFinish\` in their place | \`c\` waits until no other node is triggered |
| \`new Send("c", payload)\` | none of the node's own; the payload is queued in a \`Topic\` | one task of \`c\` for each \`Send\` |`;

function olderVersions(): string {
  const rows = OLDER_BEHAVIOURS.map(({ from, before, summary }) => [
    `${from ? `from ${from.join(".")}, ` : ""}before ${before.join(".")}`,
    summary,
  ]);
  return `## Older versions of LangGraph.js

${table(["Versions", "Difference"], rows)}

The versions at which these change come from reading the published packages, not from running them.`;
}

function quirks(): string[] {
  return Object.entries(QUIRKS).flatMap(([quirk, sentence]) => {
    const rows = CHANNEL_ROWS.filter((row) => row.quirks.some((own) => own === quirk));
    return rows.length > 0 ? [`${sentence} This holds for ${rows.map(rowName).join(", ")}.`] : [];
  });
}

function rowName(row: ChannelRow): string {
  const options = optionsText(row.options).map((option) => `\`${option}\``);
  return `\`${row.class}\`${options.length > 0 ? ` (${options.join(", ")})` : ""}`;
}

function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
