/**
 * TypeScript ships as one 9 MB script that sets up its checker, emitter and language service when
 * it loads, and that no bundler can shake. This cuts it down to what the server's code can reach.
 */
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Plugin } from "esbuild";
import ts from "typescript";

/** Gives nodes their methods, such as `getStart`. */
const NEEDED_CALL = "setObjectAllocator";
/** The table of all 2,000 messages, which is cut down entry by entry. */
const MESSAGES = "Diagnostics";
/**
 * Named by code that we need, but never used in parsing and resolving: the checker's classes, which
 * reach the whole language service, the solution builder, and the compiler's own file access.
 */
const LEFT_OUT = ["SymbolObject", "TypeObject", "SignatureObject", "build", "sys"];

export function slimTypeScript(sourceFolder: string): Plugin {
  return {
    name: "slim-typescript",
    setup(build) {
      build.onLoad({ filter: /[\\/]typescript[\\/]lib[\\/]typescript\.js$/ }, ({ path }) => ({
        contents: slim(parse(path), membersUsedIn(sourceFolder)),
        resolveDir: dirname(path),
      }));
      build.onLoad({ filter: /[\\/]server[\\/]src[\\/].*\.ts$/ }, ({ path }) => ({
        contents: withInlinedKinds(readFileSync(path, "utf8")),
        loader: "ts",
      }));
    },
  };
}

/** A `switch` over numbers is a jump table; over members of an enum it is a look-up per case. */
function withInlinedKinds(source: string): string {
  const kinds = new Map(Object.entries(ts.SyntaxKind));
  return source.replace(
    /\bts\.SyntaxKind\.(\w+)/g,
    (member, name: string) => `${kinds.get(name) ?? member}`,
  );
}

function slim(script: ts.SourceFile, members: ReadonlySet<string>): string {
  const statements = statementsOf(script);
  const parts = new Map<string, ts.Node[]>();
  const define = (name: string, part: ts.Node): unknown =>
    parts.set(name, [...(parts.get(name) ?? []), part]);
  for (const statement of statements) {
    for (const name of namesDefinedBy(statement)) define(name, statement);
  }
  const [table] = parts.get(MESSAGES) ?? [];
  const messages = table && findFirst(table, ts.isObjectLiteralExpression)?.properties;
  if (!messages) throw new Error(`TypeScript no longer has a table \`${MESSAGES}\`.`);
  for (const name of [MESSAGES, ...LEFT_OUT]) parts.delete(name);
  for (const message of messages) define(`${MESSAGES}.${message.name?.getText()}`, message);

  const exported = [...members].filter((member) => parts.has(member));
  const kept = reachableFrom([NEEDED_CALL, ...exported], parts);
  const textOf = (nodes: readonly ts.Node[]): string[] =>
    nodes.filter((node) => kept.has(node)).map((node) => node.getText());
  const body = statements.flatMap((statement) =>
    statement === table
      ? `var ${MESSAGES} = {${textOf(messages).join(",")}};`
      : textOf([statement]),
  );
  const licence = script.text.slice(0, script.getStart());
  return [
    licence,
    `var ${LEFT_OUT.join(",")};`,
    ...body,
    `export default {${exported.join(",")}};`,
  ].join("\n");
}

/** The script is one function that is called at once. */
function statementsOf(script: ts.SourceFile): readonly ts.Statement[] {
  const body = findFirst(script, ts.isArrowFunction)?.body;
  if (!body || !ts.isBlock(body)) throw new Error("TypeScript's script has a new shape.");
  return body.statements;
}

/** The names that a statement declares or fills in. A statement without any is left out. */
function namesDefinedBy(statement: ts.Statement): string[] {
  if (ts.isFunctionDeclaration(statement)) return statement.name ? [statement.name.text] : [];
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.flatMap(({ name }) => namesUsedIn(name));
  }
  if (!ts.isExpressionStatement(statement)) return [];
  const { expression } = statement;
  // `Version.zero = …`
  if (ts.isBinaryExpression(expression)) return namesUsedIn(expression.left).slice(0, 1);
  if (!ts.isCallExpression(expression)) return [];
  const callee = ts.isIdentifier(expression.expression) ? expression.expression.text : undefined;
  if (callee === NEEDED_CALL) return [callee];
  // `((Debug2) => { … })(Debug || (Debug = {}))` and `__export(namespace, { … })`
  const [filled] = callee === undefined || callee === "__export" ? expression.arguments : [];
  return filled ? namesUsedIn(filled).slice(0, 1) : [];
}

function reachableFrom(roots: string[], parts: ReadonlyMap<string, ts.Node[]>): Set<ts.Node> {
  const kept = new Set<ts.Node>();
  const names = new Set(roots);
  for (const name of names) {
    for (const part of parts.get(name) ?? []) {
      kept.add(part);
      for (const used of namesUsedIn(part)) names.add(used);
    }
  }
  return kept;
}

/** Scopes are not followed, so a local name can keep a function that is called the same. */
function namesUsedIn(root: ts.Node): string[] {
  return identifiersIn(root).flatMap((name) => {
    const { parent, text } = name;
    if (ts.isPropertyAccessExpression(parent)) {
      if (parent.name === name) return [];
      return text === MESSAGES ? `${text}.${parent.name.text}` : text;
    }
    const isKey =
      (ts.isPropertyAssignment(parent) || ts.isClassElement(parent)) && parent.name === name;
    return isKey ? [] : text;
  });
}

/** Every `x` of a `ts.x` in the folder's files. */
function membersUsedIn(folder: string): Set<string> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => parse(join(folder, name)));
  const uses = files.flatMap(identifiersIn).filter(({ text }) => text === "ts");
  const members = uses.flatMap((use) => {
    const { parent } = use;
    if (ts.isPropertyAccessExpression(parent)) return parent.name.text;
    if (ts.isQualifiedName(parent) || ts.isImportClause(parent)) return [];
    const { fileName } = use.getSourceFile();
    throw new Error(`${fileName} must name the parts of TypeScript that it uses, as \`ts.x\`.`);
  });
  return new Set(members);
}

function identifiersIn(root: ts.Node): ts.Identifier[] {
  const found: ts.Identifier[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node)) found.push(node);
    else ts.forEachChild(node, visit);
  };
  visit(root);
  return found;
}

function findFirst<T extends ts.Node>(
  node: ts.Node,
  is: (node: ts.Node) => node is T,
): T | undefined {
  return is(node) ? node : ts.forEachChild(node, (child) => findFirst(child, is));
}

function parse(file: string): ts.SourceFile {
  return ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
}
