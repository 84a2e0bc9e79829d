import ts from "typescript";
import { callsByName, type CallNode, usersOf } from "../evaluate/references";
import { linksOf } from "../evaluate/module-links";
import { lastName, walk } from "../evaluate/syntax";
import type { Project } from "../source/project";

const MAKERS = [
  "StateGraph",
  "MessageGraph",
  "createReactAgent",
  "createAgent",
  "createDeepAgent",
  "createSupervisor",
  "createSwarm",
];
const MENTIONS_MAKER = new RegExp(`\\b(?:${MAKERS.join("|")})\\b`);

export function mayBuildGraph(text: string): boolean {
  return MENTIONS_MAKER.test(text);
}

/** The calls that go by the name of something that makes a graph. Evaluating them tells if they do. */
export function findSites(project: Project, source: ts.SourceFile): CallNode[] {
  const aliases = aliasesIn(source, MAKERS);
  const own = [...new Set([...MAKERS, ...aliases])].flatMap(
    (name) => callsByName(source).get(name) ?? [],
  );
  const exported = [...linksOf(source).exports]
    .filter(
      ([name, link]) =>
        !MAKERS.includes(name) &&
        (typeof link === "string"
          ? aliases.includes(link) || MAKERS.includes(link)
          : MAKERS.includes(link.name)),
    )
    .map(([name]) => name);
  // A file that knows the class only under another name does not pass `mayBuildGraph` itself.
  const users =
    exported.length > 0
      ? usersOf(project, source, (text) => exported.some((name) => text.includes(name)))
      : [];
  const elsewhere = users.flatMap((user) =>
    [...exported, ...aliasesIn(user, exported)].flatMap(
      (name) => callsByName(user).get(name) ?? [],
    ),
  );
  return [...own.toSorted((a, b) => a.end - b.end), ...elsewhere];
}

/** Other names that a file gives to these: by import, assignment, destructuring or extension. */
function aliasesIn(source: ts.SourceFile, names: readonly string[]): string[] {
  const aliases: string[] = [];
  const mention = `(?:${names.join("|").replaceAll("$", "\\$")})`;
  if (
    !new RegExp(`${mention}\\s*(?:as\\b|:|;|$)|extends\\s+[\\w.]*${mention}`, "m").test(source.text)
  )
    return aliases;
  walk(source, (node) => {
    const original = originalOf(node);
    const alias = (node as ts.NamedDeclaration).name;
    if (original !== undefined && names.includes(original) && alias && ts.isIdentifier(alias))
      aliases.push(alias.text);
  });
  return aliases;
}

function originalOf(node: ts.Node): string | undefined {
  if (ts.isImportSpecifier(node) || ts.isBindingElement(node)) {
    return node.propertyName && ts.isIdentifier(node.propertyName)
      ? node.propertyName.text
      : undefined;
  }
  const value = ts.isClassDeclaration(node)
    ? node.heritageClauses?.[0]?.types[0]?.expression
    : ts.isVariableDeclaration(node)
      ? node.initializer
      : undefined;
  return value && lastName(value);
}
