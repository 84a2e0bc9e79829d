import ts from "typescript";
import type { Field, FieldType } from "../../model/field";
import type { Graph } from "../../model/graph";
import { isMemberOf, usesOfField } from "../current-value";
import type { Patch } from "../edit/patch";
import { isNew, resolved } from "../edit/scope";
import {
  bare,
  callChain,
  choices,
  isBinary,
  isMethodCall,
  lastName,
  withFallback,
} from "../edit/syntax";
import type { Target } from "./attach";
import { type Writer, writtenValue } from "./writers";

type Kind = FieldType["kind"];

const LIST_METHODS =
  /^(map|flatMap|flat|filter|forEach|join|reduce|some|every|find|sort|toSorted|push)$/;

/** For a field whose declaration has no type, what the code that uses it takes it for. */
export function withTypeByUse(
  patch: Patch,
  { field, sharers }: Target,
  children: readonly Graph[],
  declared: string,
): Field {
  const isDeclared = /<(?!any>)|\.(?!any\(|unknown\(|Annotation\b)\w+\(/.test(declared);
  if (isDeclared || field.type.kind !== "other") return field;
  const seen = new Set<Graph>();
  const [kind = "other"] = [...sharers.map(({ graph }) => graph), ...children].flatMap((graph) =>
    kindsIn(patch, graph, field.name, seen),
  );
  return { ...field, type: { ...field.type, kind } };
}

/** Whether the field is a `Set` or a `Map`, by its declaration or else by what is written to it. */
export function collectionOf(
  declared: string,
  writers: readonly Writer[],
): "set" | "map" | undefined {
  const named = /^[^<(]*(?:<\s*(Set|Map)<|\.(set|map)\()/.exec(declared)?.slice(1).join("");
  const made = writers
    .flatMap(({ value }) => (value ? resolved(value) : []))
    .map((value) => bare(callChain(value)[0]?.expression.expression ?? value))
    .find((value) => isNew(value, "Set", "Map"));
  const name = named ?? (made && lastName(made.expression));
  return name === undefined ? undefined : name.toLowerCase() === "set" ? "set" : "map";
}

function kindsIn(patch: Patch, graph: Graph, key: string, seen: Set<Graph>): Kind[] {
  if (seen.size === seen.add(graph).size) return [];
  const known = graph.fields.find(({ name }) => name === key)?.type.kind ?? "other";
  if (known !== "other") return [known];
  return graph.tasks.flatMap((task) => [
    ...usesOfField(patch, task, key).flatMap((use) => kindOfUse(use) ?? []),
    ...task.writes.flatMap((write): Kind[] => {
      const value = write.key === key && writtenValue(patch, { task, write });
      return value ? choices(resolved(value)).flatMap((it) => kindOfValue(bare(it)) ?? []) : [];
    }),
    ...task.writes.flatMap(({ carrier }) =>
      carrier?.kind === "subgraph" ? kindsIn(patch, carrier.graph, key, seen) : [],
    ),
  ]);
}

function kindOfUse(use: ts.Node): Kind | undefined {
  const value = withFallback(use);
  const { parent } = value;
  if (isMemberOf(value, parent))
    return LIST_METHODS.test(lastName(parent) ?? "") ? "list" : undefined;
  if (isMethodCall(parent, "entries", "keys", "values")) return "record";
  if (ts.isSpreadElement(parent)) return "list";
  return ts.isPostfixUnaryExpression(parent) ? "number" : kindOfValue(parent);
}

function kindOfValue(value: ts.Node): Kind | undefined {
  if (ts.isNumericLiteral(value) || lastName(value) === "length") return "number";
  if (ts.isStringLiteralLike(value) || ts.isTemplateExpression(value)) return "string";
  if (!isBinary(value, ts.SyntaxKind.PlusToken, ts.SyntaxKind.PlusEqualsToken)) return undefined;
  const kinds = [value.left, value.right].map((operand) => kindOfValue(bare(operand)));
  return kinds.includes("string") ? "string" : kinds.find((kind) => kind === "number");
}
