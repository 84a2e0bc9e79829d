import ts from "typescript";
import { layoutOf, stringText } from "./layout";
import { appendItem, insertItemBefore, insertStatementAfter } from "./lists";
import { need, type Patch } from "./patch";
import { lookUp } from "./scope";
import { bare, fileOf, isTypeScript, lastName } from "./syntax";

export const LANGGRAPH = "@langchain/langgraph";
export const LANGGRAPH_ZOD = "@langchain/langgraph/zod";

/** An `import` or a `require` at the top level of a file. */
export interface Import {
  readonly statement: ts.Statement;
  readonly specifier: string;
  /** A list of names, or one name for the whole module. Missing if it imports only types. */
  readonly binding?: ts.NamedImports | ts.ObjectBindingPattern | ts.Identifier;
}

/** The expression by which the code at `at` can name a module's export. Imports it if need be. */
export function imported(patch: Patch, at: ts.Node, name: string, module = LANGGRAPH): string {
  const imports = importsOf(at).filter(({ specifier }) => moduleOf(specifier) === module);
  for (const { binding } of imports) {
    if (binding && ts.isIdentifier(binding)) return `${binding.text}.${name}`;
    const local = binding && localName(binding, name);
    if (local && lookUp(local.text, at) === local) return local.text;
  }
  const key = `${fileOf(at)} ${module} ${name}`;
  let local = patch.addedImports.get(key);
  if (local === undefined) {
    local = lookUp(name, at) ? `langGraph${name.replace(/^./, (c) => c.toUpperCase())}` : name;
    patch.addedImports.set(key, local);
    const list = imports.map(({ binding }) => binding).find((binding) => binding !== undefined);
    if (list && !ts.isIdentifier(list)) addToList(patch, list, name, local);
    else addStatement(patch, at.getSourceFile(), module, [name, local]);
  }
  return local;
}

/** Makes sure that the file loads the module, for what loading it does. */
export function importForEffect(patch: Patch, at: ts.Node, module: string): void {
  const isLoaded = importsOf(at).some(({ specifier }) => moduleOf(specifier) === module);
  if (!isLoaded) addStatement(patch, at.getSourceFile(), module);
}

export function importsOf(node: ts.Node): Import[] {
  return node.getSourceFile().statements.flatMap((statement): Import[] => {
    if (ts.isImportDeclaration(statement) && ts.isStringLiteral(statement.moduleSpecifier)) {
      const binding = importBinding(statement.importClause);
      return [{ statement, specifier: statement.moduleSpecifier.text, binding }];
    }
    if (ts.isImportEqualsDeclaration(statement)) {
      const reference = statement.moduleReference;
      const specifier = ts.isExternalModuleReference(reference) && reference.expression;
      if (!specifier || !ts.isStringLiteral(specifier)) return [];
      return [{ statement, specifier: specifier.text, binding: statement.name }];
    }
    if (!ts.isVariableStatement(statement)) return [];
    return statement.declarationList.declarations.flatMap(({ name, initializer }) => {
      const specifier = initializer && requiredModule(bare(initializer));
      if (specifier === undefined || ts.isArrayBindingPattern(name)) return [];
      return [{ statement, specifier, binding: name }];
    });
  });
}

/** The module that a specifier names, without Deno's prefix and version or the browser entry. */
export function moduleOf(specifier: string): string {
  return specifier
    .replace(/^npm:/, "")
    .replace(/(?<=\w)@[^/]+/, "")
    .replace(/\/web$/, "");
}

export function localName(
  list: ts.NamedImports | ts.ObjectBindingPattern,
  exported: string,
): ts.Identifier | undefined {
  const element = [...list.elements].find(
    (item) => !ts.isTypeOnlyImportDeclaration(item) && exportOf(item) === exported,
  );
  return element && ts.isIdentifier(element.name) ? element.name : undefined;
}

function exportOf(item: ts.ImportSpecifier | ts.BindingElement): string {
  return (item.propertyName ?? item.name).getText();
}

function importBinding(clause: ts.ImportClause | undefined): Import["binding"] {
  if (!clause || ts.isTypeOnlyImportDeclaration(clause)) return undefined;
  const bindings = clause.namedBindings;
  return bindings && ts.isNamespaceImport(bindings) ? bindings.name : (bindings ?? clause.name);
}

function requiredModule(node: ts.Node): string | undefined {
  if (!ts.isCallExpression(node) || lastName(node.expression) !== "require") return undefined;
  const [specifier] = node.arguments;
  return specifier && ts.isStringLiteralLike(specifier) ? specifier.text : undefined;
}

function addToList(
  patch: Patch,
  list: ts.NamedImports | ts.ObjectBindingPattern,
  name: string,
  local: string,
): void {
  const text = bindingText([name, local], ts.isNamedImports(list));
  const items = [...list.elements];
  const names = items.map((item) => exportOf(item).toLowerCase());
  const isSorted = names.every((each, index) => each >= (names[index - 1] ?? ""));
  const next = isSorted ? items[names.findIndex((each) => each > name.toLowerCase())] : undefined;
  if (next) insertItemBefore(patch, next, text);
  else appendItem(patch, list, text);
}

function addStatement(
  patch: Patch,
  source: ts.SourceFile,
  module: string,
  names?: [exported: string, local: string],
): void {
  const imports = importsOf(source);
  const library = imports.findLast(({ specifier }) => moduleOf(specifier).startsWith(LANGGRAPH));
  // Deno names the package with a prefix and a version, which its other entry points need too.
  const packageName = /^npm:@[^/]+\/[^/]+/.exec(library?.specifier ?? "")?.[0] ?? LANGGRAPH;
  const specifier = stringText(source, module.replace(LANGGRAPH, packageName));
  const isModule = usesImportSyntax(source);
  const list = names && `{ ${bindingText(names, isModule)} }`;
  const text = isModule
    ? `import ${list ? `${list} from ` : ""}${specifier}`
    : `${list ? `const ${list} = ` : ""}require(${specifier})`;
  const first = need(source.statements.find((statement) => !isDirective(statement)));
  // A `require` runs where it stands, so one further down could come too late.
  const previous = (library ?? (isModule ? imports.at(-1) : imports[0]))?.statement;
  if (previous) return insertStatementAfter(patch, previous, text);
  if (first !== source.statements[0]) {
    return insertStatementAfter(patch, need(source.statements.findLast(isDirective)), text);
  }
  insertAtTop(patch, first, text);
}

/** Goes above the comment that documents the first statement, and below any header. */
function insertAtTop(patch: Patch, first: ts.Statement, text: string): void {
  const source = first.getSourceFile();
  const { newline, semicolon } = layoutOf(source);
  let offset = first.getStart();
  for (const comment of (ts.getLeadingCommentRanges(source.text, 0) ?? []).toReversed()) {
    const isHeader = /@ts-(no)?check|^\/\/\/|\n\s*\n\s*$/.test(
      source.text.slice(comment.pos, offset),
    );
    if (isHeader) break;
    offset = comment.pos;
  }
  patch.insert(source, offset, text + semicolon + newline + newline);
}

function bindingText([name, local]: [string, string], isModule: boolean): string {
  return name === local ? name : `${name}${isModule ? " as" : ":"} ${local}`;
}

function usesImportSyntax(source: ts.SourceFile): boolean {
  if (ts.isExternalModule(source) || source.fileName.endsWith(".mjs")) return true;
  return isTypeScript(source) && importsOf(source).length === 0;
}

function isDirective(statement: ts.Statement): boolean {
  return ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression);
}
