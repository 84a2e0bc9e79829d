import ts from "typescript";
import { argumentsOf, dressed } from "../../evaluate/syntax";
import type { Graph, Schema } from "../../model/graph";
import { spanKey } from "../../model/span";
import { supports } from "../../model/version";
import { imported } from "../edit/imports";
import {
  fittingObjectText,
  inlineObjectText,
  keyText,
  memberText,
  objectText,
} from "../edit/layout";
import { appendItem } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { resolved } from "../edit/scope";
import { bare, isReference, keyOf, propertyNamed } from "../edit/syntax";
import type { FixContext } from "../fix";
import { zodImport } from "../reducers/zod-syntax";

/**
 * Gives a subgraph an input or output schema of the keys that `keysOf` picks. The subgraph's code
 * can build several graphs, which must all need the same.
 */
export function narrowSchema(
  patch: Patch,
  subgraph: Graph,
  option: "input" | "output",
  keysOf: (variant: Graph) => readonly string[],
  context: FixContext,
): void {
  const site = needKind(patch.nodeAt(subgraph.site), ts.isNewExpression);
  if (!patch.isFirstAt(site)) return;
  const keys = keysOf(subgraph);
  const variants = context
    .graphsUsing(subgraph.site.file)
    .filter((graph) => spanKey(graph.site) === spanKey(subgraph.site));
  need(!site.typeArguments && variants.every((it) => keysOf(it).join() === keys.join()));
  const given = subgraph.schemas[option];
  const schema = given ?? subgraph.schemas.state;
  const node = patch.nodeAt(schema.span);
  const fields = argumentsOf(bare(node))[0];
  if (given && fields && ts.isObjectLiteralExpression(fields)) return keepOnly(patch, fields, keys);
  need(isReference(node) && !ts.isObjectLiteralExpression(resolved(node)));
  const subset = subsetText(patch, node, schema, keys, option);
  if (!given) return addOption(patch, node, site, schema, `${option}: ${subset}`);
  need(spanKey(given.span) !== spanKey(subgraph.schemas.state.span));
  patch.replace(node, subset);
}

function keepOnly(patch: Patch, fields: ts.ObjectLiteralExpression, keys: readonly string[]): void {
  for (const property of fields.properties) {
    if (!keys.includes(need(keyOf(property)))) patch.removedItems.add(property);
  }
}

/** A schema with some of the fields of another, which it shares and does not declare again. */
function subsetText(
  patch: Patch,
  node: ts.Node,
  schema: Schema,
  keys: readonly string[],
  option: "input" | "output",
): string {
  const name = node.getText();
  const shared = (container: string): string =>
    fittingObjectText(
      node,
      keys.map((key) => `${keyText(node, key)}: ${memberText(node, `${name}.${container}`, key)}`),
      ts.isNewExpression(node.parent) ? 1 : 0,
    );
  switch (schema.style) {
    case "annotation":
      return `${imported(patch, node, "Annotation")}.Root(${shared("spec")})`;
    case "state-schema":
      return `new ${imported(patch, node, "StateSchema")}(${shared("fields")})`;
    case "zod3":
    case "zod4": {
      need(zodImport(node)?.module.endsWith("mini") !== true);
      const mask = inlineObjectText(keys.map((key) => `${keyText(node, key)}: true`));
      // The library enforces the required keys of an input schema, but not those of a state.
      // An old version refuses a reducer that two schemas share, and `.partial()` leaves it out.
      const version = patch.project.libraryVersion(node.getSourceFile().fileName);
      const isPartial = option === "input" || !supports(version, "sharedReducerFunction");
      return `${name}.pick(${mask})${isPartial ? ".partial()" : ""}`;
    }
    default:
      return need<string>(undefined);
  }
}

function addOption(
  patch: Patch,
  state: ts.Node,
  site: ts.NewExpression,
  schema: Schema,
  option: string,
): void {
  const { parent } = dressed(state);
  if (ts.isObjectLiteralElementLike(parent)) return appendItem(patch, parent.parent, option);
  need(parent === site);
  const options = argumentsOf(site)[1];
  if (
    options &&
    propertyNamed(resolved(options), "input", "output", "context", "nodes", "writer", "interrupt")
  ) {
    return appendItem(patch, needKind(options, ts.isObjectLiteralExpression), option);
  }
  // Each is the spelling that every version of the library accepts for its style.
  const key = schema.style === "annotation" ? "stateSchema" : "state";
  patch.replace(state, objectText(state, [`${key}: ${state.getText()}`, option]));
}
