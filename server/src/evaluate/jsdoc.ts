/** Types in the comments of JavaScript files. The parser skips comments, so they are read on demand. */
import ts from "typescript";
import { weakMemo } from "../model/memo";
import { isFunctionNode, sourceOf } from "./syntax";

interface Tag {
  readonly tag: string;
  readonly type: string;
  readonly name: string;
  readonly isOptional: boolean;
}

type Typed = ts.Node & { readonly type?: ts.TypeNode | undefined };

const COMMENT = /\/\*\*[^]*?\*\//g;
const TAG = /@(\w+)\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}\s*(\[?)([\w$.]*)/g;
/** Longer types are not worth the parser's time, which can grow steeply with nesting. */
const TYPE_LENGTH = 2_000;
const BRACKETS = 12;

/** The type of a parameter, a variable or a field, or of a function's result. */
export function declaredType(declaration: Typed): ts.TypeNode | undefined {
  if (declaration.type || !(declaration.flags & ts.NodeFlags.JavaScriptFile))
    return declaration.type;
  return documentedType(declaration).type;
}

/** The `@typedef`s of a file. */
export const typedefsIn = weakMemo((source: ts.SourceFile): ts.TypeAliasDeclaration[] => {
  if (!(source.flags & ts.NodeFlags.JavaScriptFile) || !source.text.includes("@typedef")) return [];
  return (source.text.match(COMMENT) ?? []).flatMap((comment) => {
    const tags = tagsIn(comment);
    return tags.flatMap(({ tag, name, type }, index) => {
      if (tag !== "typedef") return [];
      const end = tags.findIndex((later, at) => at > index && later.tag === "typedef");
      const members = tags
        .slice(index + 1, end < 0 ? undefined : end)
        .filter((part) => part.tag.startsWith("prop"));
      return parseAlias(source, name, members.length > 0 ? objectType(members) : type) ?? [];
    });
  });
});

const documentedType = weakMemo((declaration: ts.Node): { type?: ts.TypeNode | undefined } => {
  const text = ts.isParameter(declaration)
    ? parameterType(declaration)
    : tagsOf(declaration).find(({ tag }) =>
        isFunctionNode(declaration) ? tag.startsWith("return") : tag === "type",
      )?.type;
  return {
    type: text === undefined ? undefined : parseAlias(sourceOf(declaration), "Type", text)?.type,
  };
});

function parameterType(parameter: ts.ParameterDeclaration): string | undefined {
  const tags = tagsOf(parameter.parent).filter(({ tag }) => tag === "param");
  const whole = tags.filter(({ name }) => !name.includes("."));
  const { name: written } = parameter;
  const own = ts.isIdentifier(written)
    ? whole.find(({ name }) => name === written.text)
    : whole[parameter.parent.parameters.indexOf(parameter)];
  if (!own) return undefined;
  const members = tags
    .filter(({ name }) => name.startsWith(`${own.name}.`))
    .map((member) => ({ ...member, name: member.name.slice(own.name.length + 1) }));
  return members.length > 0 ? objectType(members) : own.type;
}

function objectType(members: readonly Tag[]): string {
  const own = members.filter(({ name }) => !name.includes("."));
  return `{ ${own.map(({ name, type, isOptional }) => `${name}${isOptional ? "?" : ""}: ${type}`).join("; ")} }`;
}

/** The tags of the last comment before the declaration, or before the statement that it is the point of. */
function tagsOf(declaration: ts.Node): Tag[] {
  const { text } = sourceOf(declaration);
  for (let at = declaration; ; at = at.parent) {
    const comment = text.slice(at.pos, at.getStart()).match(COMMENT)?.at(-1);
    if (comment) return tagsIn(comment);
    const { parent } = at;
    const isHeld =
      ts.isVariableDeclaration(parent) ||
      ts.isVariableDeclarationList(parent) ||
      ts.isVariableStatement(parent) ||
      ts.isPropertyAssignment(parent) ||
      ts.isPropertyDeclaration(parent) ||
      ts.isBinaryExpression(parent) ||
      ts.isExpressionStatement(parent) ||
      ts.isExportAssignment(parent);
    if (!isHeld) return [];
  }
}

function tagsIn(comment: string): Tag[] {
  return [...comment.replace(/^[ \t]*\*/gm, "").matchAll(TAG)].map(
    ([, tag = "", type = "", bracket, name = ""]) => ({
      tag,
      name,
      type: type.replace(/^[?!]|=$/g, "").replaceAll(".<", "<"),
      isOptional: bracket === "[",
    }),
  );
}

/** It takes the file's name, so that `import("./other")` in it is resolved from there. */
function parseAlias(
  { fileName }: ts.SourceFile,
  name: string,
  type: string,
): ts.TypeAliasDeclaration | undefined {
  if (type.length > TYPE_LENGTH || type.split(/[(<]|\[(?!\])/).length > BRACKETS) return undefined;
  const [alias] = ts.createSourceFile(
    fileName,
    `type ${name} = ${type}`,
    ts.ScriptTarget.Latest,
    true,
    ts.ScriptKind.TS,
  ).statements;
  return alias && ts.isTypeAliasDeclaration(alias) ? alias : undefined;
}
