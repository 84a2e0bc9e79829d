import ts from "typescript";
import { argumentsOf } from "../../evaluate/syntax";
import type { Field } from "../../model/field";
import type { Graph } from "../../model/graph";
import { closestName } from "../../rules/closest-name";
import { code } from "../../rules/wording";
import { imported } from "../edit/imports";
import { keyText, memberText, stringText } from "../edit/layout";
import { appendItem } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { resolved, schemaNameAt } from "../edit/scope";
import { holds, isTypeScript, keyOf } from "../edit/syntax";
import { restoreReducer } from "../reducers/restore";
import { writtenValue } from "../reducers/writers";
import { zodImport } from "../reducers/zod-syntax";
import { doubtful, type Draft, type Problem, type Remedy } from "../remedy";

/** For `undeclared-key`: write the field that was meant, or declare this one. */
export function undeclaredKeyRemedies(problem: Problem): Remedy[] {
  const { finding, graph } = problem;
  const [key = ""] = finding.fields;
  const dead = graph.deadFields.find(({ name }) => name === key);
  if (dead) return [restoreReducer(problem, dead)];
  const meant = finding.suggestion;
  const rename: Draft = (patch) => {
    renameKey(patch, patch.nodeAt(finding.span), key, need(meant));
    // A field that is suggested for lack of a writer, and not for its spelling, is only a guess.
    patch.doubtful = closestName(key, [need(meant)]) === undefined;
    return `Write ${code(need(meant))} instead of ${code(key)}`;
  };
  return [
    [rename],
    key === "goto" || key === "update"
      ? []
      : [doubtful((patch) => declareField(patch, problem, key))],
  ];
}

/** For a key that two schemas of one graph give different channels. */
export function clashRemedies({ finding, graph, context }: Problem, field: Field): Remedy[] {
  const share: Draft = (patch) => {
    const later = declaredValue(patch.nodeAt(finding.span));
    const first = patch.nodeAt(need(field.declaration).value);
    // The first channel is the one in effect, so a reducer that only the later has moves there.
    const [kept, sharing] = field.channel.class === "LastValue" ? [later, first] : [first, later];
    if (kept === later) {
      need(later.getSourceFile() === first.getSourceFile());
      patch.replace(first, later.getText());
      patch.replace(later, sharedText(patch, first, later, graph, field));
      return `Move the reducer of ${code(field.name)} to its first declaration, and share that one`;
    }
    const isSame = withoutSpace(kept) === withoutSpace(sharing);
    const isInScope = schemaNameAt(kept, sharing) !== undefined;
    if (isSame && !isInScope && schemaNameAt(sharing, kept)) {
      patch.replace(kept, sharedText(patch, sharing, kept, graph, field));
      return `Share this declaration of ${code(field.name)} in place of the first one`;
    }
    patch.replace(sharing, sharedText(patch, kept, sharing, graph, field));
    // A plain field in its place would leave another graph of this schema without the reducer.
    const servesOthers = context
      .graphsUsing(finding.span.file)
      .some(({ fields }) =>
        fields.some((it) => it.declaration && holds(sharing, it.declaration.value)),
      );
    patch.doubtful = !isSame || (!isInScope && servesOthers);
    return `Share the first declaration of ${code(field.name)} in place of this one`;
  };
  return [[share]];
}

function renameKey(patch: Patch, node: ts.Node, key: string, meant: string): void {
  const name = ts.isShorthandPropertyAssignment(node) ? node.name : node;
  const { parent } = name;
  if (ts.isShorthandPropertyAssignment(parent))
    patch.insert(name, name.getStart(), `${keyText(name, meant)}: `);
  else if (ts.isPropertyAccessExpression(parent))
    patch.replace(parent, memberText(name, parent.expression.getText(), meant));
  else if (ts.isPropertyAssignment(parent) && keyOf(parent) === key)
    patch.replace(name, keyText(name, meant));
  else patch.replace(needKind(name, ts.isStringLiteralLike), stringText(name, meant));
}

function declareField(patch: Patch, { finding, graph }: Problem, key: string): string {
  const sibling = need(
    graph.fields.findLast(({ origin, declaration }) => origin === "state" && declaration)
      ?.declaration,
  );
  const anchor = patch.nodeAt(sibling.key);
  const fields = needKind(anchor.parent.parent, ts.isObjectLiteralExpression);
  const value = writtenValue(patch, need(finding.writes?.[0]));
  const type = value && primitiveType(resolved(value));
  const declaration = (): string => {
    if (sibling.style === "channels") return need(!isTypeScript(anchor) && "null");
    if (sibling.style !== "annotation")
      return `${need(zodImport(anchor)).name}.${type ?? "unknown"}().optional()`;
    return (
      imported(patch, anchor, "Annotation") + (isTypeScript(anchor) ? `<${type ?? "unknown"}>` : "")
    );
  };
  appendItem(patch, fields, `${keyText(anchor, key)}: ${declaration()}`);
  return `Declare ${code(key)} in the state`;
}

function primitiveType(value: ts.Node): string | undefined {
  if (ts.isStringLiteralLike(value) || ts.isTemplateExpression(value)) return "string";
  if (ts.isNumericLiteral(value)) return "number";
  return /^(true|false)$/.test(value.getText()) ? "boolean" : undefined;
}

function declaredValue(key: ts.Node): ts.Node {
  const property = ts.isObjectLiteralElementLike(key) ? key : key.parent;
  if (ts.isShorthandPropertyAssignment(property)) return property.name;
  return needKind(property, ts.isPropertyAssignment).initializer;
}

/** `State.spec.x` where the schema is in scope; else a plain field, which the library accepts too. */
function sharedText(patch: Patch, kept: ts.Node, at: ts.Node, graph: Graph, field: Field): string {
  const { style } = need(field.declaration);
  const name = schemaNameAt(kept, at);
  const isUntracked = field.channel.class === "UntrackedValue";
  if (name && !isUntracked && graph.schemas.state.style === style) {
    const container =
      style === "annotation" ? "spec" : style === "state-schema" ? "fields" : "shape";
    return memberText(at, `${name}.${container}`, field.name);
  }
  if (style !== "annotation") return need(argumentsOf(at)[0]).getText();
  const type = ts.isCallOrNewExpression(at) ? at.typeArguments?.[0]?.getText() : undefined;
  return imported(patch, at, "Annotation") + (isTypeScript(at) ? `<${type ?? "any"}>` : "");
}

function withoutSpace(node: ts.Node): string {
  return node.getText().replace(/\s+|,(?=\s*[)}])/g, "");
}
