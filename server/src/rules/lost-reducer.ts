import type { DeadField, Field, LostReducer } from "../model/field";
import type { Graph } from "../model/graph";
import { spanHolds } from "../model/span";
import type { Finding, Related } from "./finding";

const CAUSES: Record<LostReducer["cause"], string> = {
  "later-call": "a call after it makes a new schema without the reducer",
  "object-call": "a call on the object replaces each field's schema with one that has no reducer",
  "wrong-registry": "LangGraph reads only the `registry` of `@langchain/langgraph/zod`",
  "bare-function": "it has to be given as `{ reducer: { fn } }`",
  "state-schema": "`StateSchema` ignores Zod metadata and needs a `ReducedValue`",
  "agent-schema": "`createAgent` does not take reducers from this kind of schema",
  "annotation-argument": "`Annotation` ignores a bare function and needs `{ reducer }`",
  "legacy-instance": "`{ channels }` takes options objects and misreads a channel instance",
  "not-a-channel": "`Annotation.Root` needs `Annotation({ reducer })` and makes no channel of this",
  replaced: "another key of that name replaces the field that has it",
};

export function lostReducer(graph: Graph): Finding[] {
  return [...graph.fields, ...graph.deadFields].flatMap((field): Finding[] => {
    const lost = field.lostReducer;
    if (!lost) return [];
    return [
      {
        rule: "lost-reducer",
        severity: "error",
        message: `The reducer of \`${field.name}\` is not in effect: ${CAUSES[lost.cause]}. ${consequence(field)}`,
        span: field.declaration?.key ?? lost.at,
        fields: [field.name],
        nodes: [],
        related: relatedTo(lost),
        graph,
      },
    ];
  });
}

function consequence(field: Field | DeadField): string {
  if (!("channel" in field)) return "Every write to the field is dropped.";
  if (field.channel.reducer?.kind === "broken") {
    return "Merging a write throws `this.operator is not a function`.";
  }
  return `The field is a plain \`${field.channel.class}\`, so a write replaces its value.`;
}

function relatedTo({ at, attached }: LostReducer): Related[] {
  const cause = { span: at, message: "The reducer is lost here" };
  // The calls of one chain all start at one place.
  if (!attached || spanHolds(at, attached.file, attached.start)) return [cause];
  return [cause, { span: attached, message: "The reducer is attached here" }];
}
