import ts from "typescript";
import type { Declaration } from "../../model/field";
import { aliasTarget } from "../causes/return-types";
import { definingValue, definitionOf } from "../edit/definitions";
import type { Patch } from "../edit/patch";
import { isTypeScript, typeArgumentOf } from "../edit/syntax";
import { outputType } from "./zod-syntax";

/** The schema that checks each write to the field, in the styles that have one. */
export function schemaOf(patch: Patch, { style, value }: Declaration): ts.Node | undefined {
  return style === "annotation" || style === "channels" ? undefined : patch.nodeAt(value);
}

/** Whether a record's type is a fixed set of keys, not all optional, as far as its declaration shows. */
export function hasRequiredKeys(patch: Patch, declaration: Declaration): boolean {
  const type = declaredType(patch, declaration);
  const isAllOptional =
    type.startsWith("Partial<") || (type.startsWith("{") && !/[^?]:/.test(type));
  return !isAllOptional && !isOpenRecord(patch, declaration);
}

/** Whether a record's type takes any string as a key. */
export function isOpenRecord(patch: Patch, declaration: Declaration): boolean {
  return /^(Record<\s*(string|number)|\{\s*\[|any$)/.test(declaredType(patch, declaration));
}

function declaredType(patch: Patch, declaration: Declaration): string {
  const definition = patch.nodeAt(declaration.definition);
  if (schemaOf(patch, declaration)) {
    const text = definition.getText();
    if (/^[^(]*\.record\(/.test(text)) return "any";
    const type = outputType(definingValue(patch, definition));
    return text.includes(".partial(") ? `Partial<${type}>` : type.replace(/^any$/, "object");
  }
  const given = typeArgumentOf(definition);
  const named = given && ts.isTypeReferenceNode(given) && definitionOf(patch, given.typeName);
  if (named && ts.isInterfaceDeclaration(named) && !named.heritageClauses) {
    return `{${named.members.map((member) => member.getText()).join(" ")}}`;
  }
  if (given) return aliasTarget(patch, given).getText();
  return isTypeScript(definition) ? "object" : "any";
}
