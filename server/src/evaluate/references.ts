import ts from "typescript";
import { weakMemo } from "../model/memo";
import type { Project } from "../source/project";
import { linksOf } from "./module-links";
import { declaredName, hasModifier, lastName, sourceOf, walk } from "./syntax";

export type CallNode = ts.CallExpression | ts.NewExpression;

const TEST_FILE = /(^|\/)(tests?|__tests__|specs?|__mocks__)\/|\.(test|spec)\.[^/]*$/;

/** Every call and `new` in a file, by the last name of what is called, in source order. */
export const callsByName: (source: ts.SourceFile) => ReadonlyMap<string, readonly CallNode[]> =
  weakMemo((source: ts.SourceFile) => {
    const calls = new Map<string, CallNode[]>();
    walk(source, (node) => {
      if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return;
      const name = lastName(node.expression);
      if (name === undefined) return;
      const named = calls.get(name) ?? [];
      named.push(node);
      calls.set(name, named);
    });
    for (const named of calls.values()) named.sort((a, b) => a.end - b.end);
    return calls;
  });

/** Calls that go by the name of a function, method or class. Evaluating them tells if they are its. */
export function callersOf(project: Project, declaration: ts.Node): CallNode[] {
  const isConstructed =
    ts.isConstructorDeclaration(declaration) || ts.isPropertyDeclaration(declaration);
  const callee = isConstructed ? declaration.parent : declaration;
  return namesOf(project, callee).flatMap(
    ({ source, name }) => callsByName(source).get(name) ?? [],
  );
}

export function subclassesOf(
  project: Project,
  type: ts.ClassLikeDeclaration,
): ts.ClassDeclaration[] {
  return namesOf(project, type).flatMap(({ source, name }) =>
    source.statements
      .filter(ts.isClassDeclaration)
      .filter(({ heritageClauses }) =>
        heritageClauses?.[0]?.types.some(({ expression }) => lastName(expression) === name),
      ),
  );
}

/** The files that import this one, through barrels and up to `hops` others, whose text passes the filter. */
export function usersOf(
  project: Project,
  source: ts.SourceFile,
  accepts: (text: string) => boolean,
  hops = 0,
): ts.SourceFile[] {
  const users: ts.SourceFile[] = [];
  const exporters = new Map([[source.fileName, hops]]);
  const seen = new Set([source.fileName]);
  for (const [exporter, hopsLeft] of exporters) {
    for (const file of project.importersOf(exporter)) {
      // Tests hand in mocks, which say nothing of how the code runs.
      if (seen.has(file) || isTestOf(file, source.fileName)) continue;
      seen.add(file);
      const text = project.text(file) ?? "";
      if (/export\s*(\*|\{[^}]*\})[^;\n]*from/.test(text)) exporters.set(file, hopsLeft);
      else if (hopsLeft > 0) exporters.set(file, hopsLeft - 1);
      const user = accepts(text) ? project.parse(file) : undefined;
      if (user && !("problem" in user)) users.push(user);
    }
  }
  return users;
}

function isTestOf(file: string, subject: string): boolean {
  let shared = 0;
  while (shared < file.length && file[shared] === subject[shared]) shared++;
  return TEST_FILE.test(file.slice(file.lastIndexOf("/", shared - 1)));
}

/** What a declaration is called in its own file and in those that import it. */
function namesOf(
  project: Project,
  declaration: ts.Node,
): { source: ts.SourceFile; name: string }[] {
  const home = sourceOf(declaration);
  const name = declaredName(declaration);
  const isDefault =
    hasModifier(declaration, ts.SyntaxKind.DefaultKeyword) ||
    (name !== undefined && home.text.includes(`export default ${name}`));
  const own = name === undefined ? [] : [{ source: home, name }];
  const isLocal =
    !ts.isClassLike(declaration.parent) &&
    name !== undefined &&
    isPrivateTo(home, name) &&
    !isDefault;
  if (
    isLocal ||
    hasModifier(declaration, ts.SyntaxKind.PrivateKeyword) ||
    (name === undefined && !isDefault)
  )
    return own;
  const elsewhere = usersOf(
    project,
    home,
    (text) => isDefault || text.includes(name ?? ""),
  ).flatMap((source) => {
    const aliases = [...linksOf(source).imports]
      .filter(([, link]) =>
        isDefault
          ? link.name === "default" &&
            project.resolve(link.specifier, source.fileName) === home.fileName
          : link.name === name,
      )
      .map(([local]) => local);
    return (aliases.length > 0 ? aliases : own.map((known) => known.name)).map((local) => ({
      source,
      name: local,
    }));
  });
  return [...own, ...elsewhere];
}

function isPrivateTo(source: ts.SourceFile, name: string): boolean {
  const { exports } = linksOf(source);
  return exports.size > 0 && ![...exports.values()].includes(name);
}
