import ts from "typescript";
import { weakMemo } from "../model/memo";
import type { Interpreter } from "./interpreter";
import { linksOf } from "./module-links";
import { usersOf } from "./references";
import { argumentsOf, excerpt, hasModifier, lastName, unwrap } from "./syntax";

/** What can stand before a call in a statement that is not indented, and so runs with its module. */
const STATEMENT_START = String.raw`(?:^|; )(?:export\s+(?:default\s+)?)?(?:(?:const|let|var)\s[^=\n]+=\s*)?(?:await\s+|new\s+|@)?`;

const MODULE_LOOP = /^(?:for\b|\S.*\.forEach\()/m;

/**
 * An import is loaded only when a value from it is needed, but it runs in any case. These are the
 * imported modules that may enter themselves in a table of this one.
 */
export function registrantsOf(run: Interpreter, registry: ts.SourceFile): ts.SourceFile[] {
  if (!holdsEmptyTable(registry)) return [];
  const names = [...linksOf(registry).exports]
    .map(([name, local]) => (name === "default" && typeof local === "string" ? local : name))
    .filter((name) => /^\w+$/.test(name));
  if (names.length === 0) return [];
  const use = String.raw`\b(?:${names.join("|")})\s*[.(<[]`;
  const [anywhere, atTop] = [new RegExp(use), new RegExp(STATEMENT_START + use, "m")];
  const mayRegister = (text: string): boolean =>
    atTop.test(text) || (MODULE_LOOP.test(text) && anywhere.test(text));
  return usersOf(run.project, registry, mayRegister).filter(
    ({ fileName }) => !run.modules.has(fileName) && isImported(run, fileName),
  );
}

/** Whether loading the modules that are loaded would run this file. */
function isImported({ project, modules }: Interpreter, file: string): boolean {
  const importers = new Set([file]);
  for (const imported of importers) {
    if (modules.has(imported)) return true;
    for (const importer of project.importersOf(imported)) importers.add(importer);
  }
  return false;
}

/** Finding a module's importers takes time, so only a table that can outlive an import is worth it. */
const holdsEmptyTable = weakMemo((source: ts.SourceFile): boolean =>
  source.statements
    .flatMap((statement) => lastingDeclarations(statement, source))
    .some(
      ({ name, initializer }) =>
        initializer && isEmptyTable(unwrap(initializer)) && !/cache/i.test(excerpt(name)),
    ),
);

function lastingDeclarations(
  statement: ts.Statement,
  { text }: ts.SourceFile,
): readonly (ts.VariableDeclaration | ts.PropertyDeclaration)[] {
  if (ts.isVariableStatement(statement)) return statement.declarationList.declarations;
  if (!ts.isClassDeclaration(statement)) return [];
  const hasInstance = text.includes(`new ${statement.name?.text ?? "this"}`);
  return statement.members
    .filter(ts.isPropertyDeclaration)
    .filter((field) => hasInstance || hasModifier(field, ts.SyntaxKind.StaticKeyword));
}

function isEmptyTable(value: ts.Expression): boolean {
  if (ts.isArrayLiteralExpression(value)) return value.elements.length === 0;
  if (ts.isObjectLiteralExpression(value)) return value.properties.length === 0;
  return (
    ts.isNewExpression(value) &&
    argumentsOf(value).length === 0 &&
    /^(Map|Set)$|Registry$/.test(lastName(value.expression) ?? "")
  );
}
