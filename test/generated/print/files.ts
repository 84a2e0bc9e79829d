import { posix } from "node:path";
import { DECLARATIONS } from "../../support/decisions";
import { type Declaration, quote, type Writer } from "./writer";

const LANGGRAPH = "@langchain/langgraph";
const PACKAGES = {
  [LANGGRAPH]:
    "Annotation Command DeltaValue END MemorySaver MessagesAnnotation messagesStateReducer " +
    "MessagesValue MessagesZodMeta MessagesZodState Overwrite ReducedValue Send START " +
    "StateGraph StateSchema UntrackedValue UntrackedValueChannel",
  [`${LANGGRAPH}/channels`]: "AnyValue EphemeralValue LastValue Topic",
  [`${LANGGRAPH}/prebuilt`]: "createReactAgent ToolNode",
  [`${LANGGRAPH}/zod`]: "registry withLangGraph",
  "@langchain/core/messages": "AIMessage BaseMessage ToolMessage",
  "@langchain/core/runnables": "RunnableLambda",
  "@langchain/core/tools": "DynamicStructuredTool tool",
  langchain: "createAgent createMiddleware",
};

/** A string, else an identifier that is no property access. */
const TOKEN = /"[^"]*"|(?<![\w$]|[^.]\.)[A-Za-z_]\w*/g;

/** Lays the declarations out in one file or in several, with the imports that each needs. */
export function layOut(writer: Writer): Record<string, string> {
  const layout = writer.pick("files", "layout", ["one", "folders", "barrels", "state-apart"]);
  const pathOf = ({ file }: Declaration) => {
    if (layout === "one" || file === "main/graph") return "graph";
    if (layout === "state-apart") return /\/(nodes|graph)$/.test(file) ? "graph" : "state";
    return file;
  };
  const homes = new Map([...writer.declarations].map(([name, it]) => [name, pathOf(it)]));
  const extension = writer.pick("imports", "extension", ["", ".js"]);
  const files: Record<string, string> = {};
  for (const path of new Set(["graph", ...homes.values()])) {
    const own = [...writer.declarations.values()].filter(({ name }) => homes.get(name) === path);
    const body = own.map(({ text }) => `export ${text}`).join("\n\n");
    const imported = new Map<string, string[]>();
    for (const name of new Set(body.match(TOKEN))) {
      let home = homes.get(name);
      if (home === undefined || home === path) continue;
      if (layout === "barrels" && posix.dirname(home) !== posix.dirname(path)) {
        const barrel = `${posix.dirname(home)}/index`;
        const line = `export * from ${quote(`./${posix.basename(home)}${extension}`)};\n`;
        const lines = files[`${barrel}.ts`] ?? "";
        files[`${barrel}.ts`] = lines.includes(line) ? lines : lines + line;
        home = barrel;
      }
      const relative = posix.relative(posix.dirname(path), home).replace(/^(?!\.)/, "./");
      const isType = writer.declarations.get(name)!.text.startsWith("type ");
      const specifier = relative + extension;
      imported.set(specifier, [...(imported.get(specifier) ?? []), isType ? `type ${name}` : name]);
    }
    const imports = [...imported].map(([specifier, names]) => importLine(names, specifier));
    files[`${path}.ts`] = withLibraryImports(writer, path, imports, body);
  }
  return files;
}

function withLibraryImports(
  writer: Writer,
  path: string,
  ownImports: readonly string[],
  body: string,
): string {
  const used = new Set(body.match(TOKEN));
  const form = writer.pick("imports", path, ["named", "named", "namespace", "aliased"]);
  const renames = new Map<string, string>();
  const imports = Object.entries(PACKAGES).flatMap(([specifier, exported]) => {
    const names = exported.split(" ").filter((name) => used.has(name));
    if (names.length === 0) return [];
    if (specifier !== LANGGRAPH || form === "named") return [importLine(names, specifier)];
    for (const name of names) renames.set(name, form === "aliased" ? `Lg${name}` : `lg.${name}`);
    if (form === "namespace") return [`import * as lg from ${quote(specifier)};`];
    const aliases = names.map((name) => `${name} as ${renames.get(name)}`);
    return [importLine(aliases, specifier)];
  });
  if (body.includes(".langgraph.")) imports.push(`import ${quote(`${LANGGRAPH}/zod`)};`);
  const { version, graphs } = writer.plan;
  const zod = version === "1.7.5" && graphs[0]!.style === "zod3" ? "zod/v3" : "zod";
  if (used.has("z")) imports.push(importLine(["z"], zod));
  const opaque = [...DECLARATIONS]
    .filter(([name]) => used.has(name))
    .map(([name, signature]) => `declare function ${name}${signature};`);
  const renamed = body.replace(TOKEN, (token) => renames.get(token) ?? token);
  const sections = [[...imports, ...ownImports].join("\n"), opaque.join("\n"), renamed];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

function importLine(names: readonly string[], specifier: string): string {
  return `import { ${names.join(", ")} } from ${quote(specifier)};`;
}
