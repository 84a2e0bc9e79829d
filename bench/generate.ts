/** Seeded workspaces that pass the type check: graphs among ordinary application code. */
import { seededRandom } from "../test/support/decisions";

export interface Shape {
  readonly graphs: number;
  readonly otherFiles: number;
  /** The parallel nodes of each graph. By default from two to five. */
  readonly workers?: number;
}

export interface Generated {
  readonly files: Record<string, string>;
  /** One graph in three, from the first, has a conflict on the field `summary`. */
  readonly conflicts: number;
}

type Draw = (below: number) => number;

const FILES_PER_FOLDER = 20;
const NOUNS = ["order", "invoice", "customer", "ticket", "report", "session", "payment", "asset"];

const MANIFESTS = {
  "package.json": { type: "module", dependencies: { "@langchain/langgraph": "^1.7.5", zod: "^4" } },
  "tsconfig.json": {
    compilerOptions: {
      target: "es2022",
      module: "nodenext",
      strict: true,
      skipLibCheck: true,
      noEmit: true,
      types: [],
    },
    include: ["src"],
  },
};

export function generate({ graphs, otherFiles, workers }: Shape, seed: number): Generated {
  const random = seededRandom(seed);
  const draw: Draw = (below) => Math.floor(random() * below);
  const files: Record<string, string> = { ".gitignore": "node_modules\ndist/\n*.log\n" };
  for (const [name, json] of Object.entries(MANIFESTS)) files[name] = JSON.stringify(json, null, 2);
  for (let index = 0; index < otherFiles; index++) {
    files[`src/${modulePath(index)}.ts`] = applicationFile(index, draw);
  }
  for (let index = 0; index < graphs; index++) {
    const names = Array.from({ length: workers ?? 2 + draw(4) }, (_, at) => `source${at}`);
    const folder = `src/graphs/flow${index}`;
    files[`${folder}/state.ts`] = index % 2 === 0 ? ANNOTATION_STATE : SCHEMA_STATE;
    files[`${folder}/nodes.ts`] = nodesFile(names, index % 3 === 0, draw(otherFiles));
    files[`${folder}/graph.ts`] = graphFile(names, index % 4 === 1);
  }
  return { files, conflicts: Math.ceil(graphs / 3) };
}

function modulePath(index: number): string {
  return `app/area${Math.floor(index / FILES_PER_FOLDER)}/${NOUNS[index % NOUNS.length]}${index}`;
}

/** About 100 lines, with up to three imports of earlier files. */
function applicationFile(index: number, draw: Draw): string {
  const used = index === 0 ? [] : [...new Set([draw(index), draw(index), draw(index)])];
  const imports = used.map(
    (other) => `import { describe${other} } from "../../${modulePath(other)}.js";`,
  );
  const labels = used.map((other) => `describe${other}(name)`).join(", ");
  const queries = Array.from(
    { length: 4 },
    (_, at) => `
/** The entries that are worth at least the given amount, dearest first. */
export function select${index}x${at}(entries: readonly Entry${index}[], least = ${draw(100)}): Entry${index}[] {
  const chosen: Entry${index}[] = [];
  for (const entry of entries) {
    if (entry.status === "closed" || entry.amount < least) continue;
    chosen.push({ ...entry, tags: entry.tags.filter((tag) => tag.length > ${draw(5)}) });
  }
  if (chosen.length > ${10 + draw(90)}) {
    throw new RangeError(\`Too many entries: \${chosen.length}\`);
  }
  return chosen.sort((left, right) => right.amount - left.amount);
}`,
  );
  return `${imports.join("\n")}

export interface Entry${index} {
  id: string;
  amount: number;
  status: "open" | "held" | "closed";
  tags: string[];
}

export function describe${index}(name: string): string {
  const parts: string[] = [${labels}];
  return parts.length > 0 ? \`\${name} (\${parts.join(", ")})\` : name.trim();
}

export class Store${index} {
  private readonly entries = new Map<string, Entry${index}>();

  constructor(private readonly capacity = ${1 + draw(1000)}) {}

  async save(entry: Entry${index}): Promise<boolean> {
    if (this.entries.size >= this.capacity) return false;
    await Promise.resolve();
    this.entries.set(entry.id, entry);
    return true;
  }

  total(status?: Entry${index}["status"]): number {
    return [...this.entries.values()]
      .filter((entry) => status === undefined || entry.status === status)
      .reduce((sum, entry) => sum + entry.amount, 0);
  }

  byTag(): Record<string, number> {
    const counts: Record<string, number> = {};
    for (const { tags } of this.entries.values()) {
      for (const tag of tags) counts[tag] = (counts[tag] ?? 0) + 1;
    }
    return counts;
  }
}
${queries.join("\n")}
`;
}

const ANNOTATION_STATE = `import { Annotation, MessagesAnnotation } from "@langchain/langgraph";

export const State = Annotation.Root({
  ...MessagesAnnotation.spec,
  question: Annotation<string>,
  topics: Annotation<string[]>,
  notes: Annotation<string[]>({ reducer: (all, more) => all.concat(more), default: () => [] }),
  summary: Annotation<string>,
  draft: Annotation<string>,
  attempts: Annotation<number>,
});
`;

const SCHEMA_STATE = `import { MessagesValue, ReducedValue, StateSchema } from "@langchain/langgraph";
import { z } from "zod";

export const State = new StateSchema({
  messages: MessagesValue,
  question: z.string(),
  topics: z.array(z.string()),
  notes: new ReducedValue(z.array(z.string()).default(() => []), {
    reducer: (all, more) => all.concat(more),
  }),
  summary: z.string(),
  draft: z.string(),
  attempts: z.number(),
});
`;

function nodesFile(workers: readonly string[], conflicts: boolean, helper: number): string {
  const sources = workers.map(
    (name, at) => `
export async function ${name}(state: Current) {
  const note = await Promise.resolve(describe${helper}(state.question));
  return { notes: [note]${conflicts && at < 2 ? ", summary: note" : ""} };
}`,
  );
  return `import { END, Send } from "@langchain/langgraph";
import { describe${helper} } from "../../${modulePath(helper)}.js";
import type { State } from "./state.js";

type Current = typeof State.State;

export function plan(state: Current) {
  return { topics: state.question.split(","), attempts: 0 };
}
${sources.join("\n")}

export function gather(state: Current) {
  return state.notes.length > 0 ? { summary: state.notes.join("\\n") } : {};
}

export function eachTopic(state: Current) {
  return state.topics.map((question) => new Send("expand", { question }));
}

export function expand(state: Current) {
  try {
    return { notes: [describe${helper}(state.question)] };
  } catch (error) {
    return { notes: [String(error)] };
  }
}

export function write(state: Current) {
  return { draft: \`\${state.summary}: \${state.notes.length}\`, attempts: state.attempts + 1 };
}

export function afterWrite(state: Current) {
  if (state.attempts < 3 && state.draft.length < 100) return "write";
  return END;
}
`;
}

function graphFile(workers: readonly string[], inFunction: boolean): string {
  const chain = [
    "new StateGraph(State)",
    ...["plan", ...workers, "gather", "expand", "write"].map(
      (name) => `.addNode("${name}", nodes.${name})`,
    ),
    '.addEdge(START, "plan")',
    ...workers.flatMap((name) => [`.addEdge("plan", "${name}")`, `.addEdge("${name}", "gather")`]),
    '.addConditionalEdges("gather", nodes.eachTopic, ["expand"])',
    '.addEdge("expand", "write")',
    '.addConditionalEdges("write", nodes.afterWrite, ["write", END])',
    ".compile()",
  ].join("\n  ");
  return `import { END, START, StateGraph } from "@langchain/langgraph";
import * as nodes from "./nodes.js";
import { State } from "./state.js";

${inFunction ? `export function build() {\n  return ${chain};\n}` : `export const graph = ${chain};`}
`;
}
