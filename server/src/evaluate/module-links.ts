import ts from "typescript";
import { hasModifier } from "./syntax";

/** A name in another module; `*` is the whole module. */
export interface ImportedName {
  readonly specifier: string;
  readonly name: string;
  readonly node: ts.Node;
}

export interface ModuleLinks {
  readonly imports: Map<string, ImportedName>;
  /** Each export is a local name, or passes on another module's. */
  readonly exports: Map<string, string | ImportedName>;
  readonly stars: ImportedName[];
  /** Imported only to be run. */
  readonly effects: ImportedName[];
}

const known = new WeakMap<ts.SourceFile, ModuleLinks>();

/** What a module imports and exports, from its syntax alone. */
export function linksOf(source: ts.SourceFile): ModuleLinks {
  let links = known.get(source);
  if (links) return links;
  links = { imports: new Map(), exports: new Map(), stars: [], effects: [] };
  for (const statement of source.statements) {
    if (ts.isImportDeclaration(statement)) addImports(statement, links);
    else if (ts.isImportEqualsDeclaration(statement)) addRequire(statement, links);
    else if (ts.isExportDeclaration(statement)) addExports(statement, links);
    else if (ts.isExportAssignment(statement) && !statement.isExportEquals)
      links.exports.set("default", "default");
    else if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) addDeclared(statement, links);
  }
  known.set(source, links);
  return links;
}

function addImports(
  { importClause, moduleSpecifier }: ts.ImportDeclaration,
  { imports, effects }: ModuleLinks,
): void {
  if (!ts.isStringLiteral(moduleSpecifier)) return;
  if (!importClause)
    return void effects.push({ specifier: moduleSpecifier.text, name: "*", node: moduleSpecifier });
  const add = (node: ts.Identifier, name: string): void => {
    imports.set(node.text, { specifier: moduleSpecifier.text, name, node });
  };
  const { name, namedBindings } = importClause;
  if (name) add(name, "default");
  if (namedBindings && ts.isNamespaceImport(namedBindings)) add(namedBindings.name, "*");
  else
    for (const element of namedBindings?.elements ?? [])
      add(element.name, (element.propertyName ?? element.name).text);
}

function addRequire(
  { name, moduleReference }: ts.ImportEqualsDeclaration,
  { imports }: ModuleLinks,
): void {
  if (
    !ts.isExternalModuleReference(moduleReference) ||
    !ts.isStringLiteral(moduleReference.expression)
  )
    return;
  imports.set(name.text, { specifier: moduleReference.expression.text, name: "*", node: name });
}

function addExports(node: ts.ExportDeclaration, { exports, stars }: ModuleLinks): void {
  const { exportClause, moduleSpecifier } = node;
  const specifier =
    moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;
  if (exportClause && ts.isNamedExports(exportClause)) {
    for (const element of exportClause.elements) {
      const name = (element.propertyName ?? element.name).text;
      exports.set(
        element.name.text,
        specifier === undefined ? name : { specifier, name, node: element },
      );
    }
  } else if (specifier !== undefined) {
    if (exportClause) exports.set(exportClause.name.text, { specifier, name: "*", node });
    else stars.push({ specifier, name: "*", node });
  }
}

function addDeclared(statement: ts.Statement, { exports }: ModuleLinks): void {
  const isDefault = hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
  const declared = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations.flatMap(({ name }) => boundNames(name))
    : [(statement as ts.DeclarationStatement).name?.text ?? "default"];
  for (const name of declared) exports.set(isDefault ? "default" : name, name);
}

export function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) =>
    ts.isBindingElement(element) ? boundNames(element.name) : [],
  );
}
