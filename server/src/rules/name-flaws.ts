import { END, type Graph, START } from "../model/graph";
import { and, type Guard, satisfiable } from "../model/guard";
import type { Finding } from "./finding";
import { code } from "./wording";

/** What an `invalid-graph` finding has of its own. */
export type Flaw = Pick<Finding, "message" | "span"> &
  Partial<Pick<Finding, "fields" | "nodes" | "related" | "suggestion">>;

const INHERITED = "every object has a property of that name";
const RESERVED = "the library reserves that name and throws";
const TAKEN = '`addNode` throws "already being used as a state attribute"';

/** The names of fields and nodes that the library refuses. */
export function nameFlaws(graph: Graph): Flaw[] {
  return [...fieldNameFlaws(graph), ...nodeNameFlaws(graph)];
}

function fieldNameFlaws({ fields, site }: Graph): Flaw[] {
  return fields.flatMap(({ name, declaration }) => {
    const cause = whyNoFieldName(name);
    if (!cause) return [];
    const message = `A field cannot be named ${code(name)}: ${cause}.`;
    return [{ message, span: declaration?.key ?? site, fields: [name] }];
  });
}

function whyNoFieldName(name: string): string | undefined {
  if (name === "__pregel_tasks") return RESERVED;
  // Most ways of declaring `__proto__` set a prototype, and the library never sees the key.
  const isInherited = name in Object.prototype && name !== "__proto__";
  return isInherited ? `${INHERITED}, so the library throws a \`TypeError\`` : undefined;
}

function nodeNameFlaws({ fields, deadFields, nodes }: Graph): Flaw[] {
  const declared = [...fields.filter(({ origin }) => origin !== "node-input"), ...deadFields];
  const channels = new Map<string, Guard>(declared.map(({ name }) => [name, true]));
  return nodes.flatMap(({ name, span, when, input }) => {
    const isField = satisfiable(and(when, channels.get(name) ?? false));
    // The keys of a node's `input` count only against the nodes that are added after it.
    for (const key of input?.keys ?? []) if (!channels.has(key)) channels.set(key, when);
    const cause = isField ? `a field has that name, so ${TAKEN}` : whyNoNodeName(name);
    if (!cause) return [];
    const message = `A node cannot be named ${code(name)}: ${cause}.`;
    return [{ message, span, nodes: [name], fields: isField ? [name] : [] }];
  });
}

function whyNoNodeName(name: string): string | undefined {
  if (name in Object.prototype) return `${INHERITED}, so ${TAKEN}`;
  const [character] = /[|:]/.exec(name) ?? [];
  if (character) return `\`${character}\` is a reserved character, so \`addNode\` throws`;
  return [START, END, "__interrupt__"].includes(name) ? RESERVED : undefined;
}
