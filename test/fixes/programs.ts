const EXPORTS = {
  "@langchain/langgraph":
    "Annotation Command END getCurrentTaskInput interrupt MemorySaver MessagesAnnotation messagesStateReducer " +
    "MessagesValue MessagesZodState Overwrite ReducedValue Send START StateGraph StateSchema UntrackedValue UntrackedValueChannel",
  "@langchain/langgraph/channels": "EphemeralValue LastValue",
  "@langchain/langgraph/prebuilt": "createReactAgent ToolNode",
  "@langchain/langgraph/zod": "registry withLangGraph",
  "@langchain/core/messages": "AIMessage BaseMessage HumanMessage ToolMessage",
  "@langchain/core/tools": "tool",
  langchain: "createAgent createMiddleware FakeToolCallingModel todoListMiddleware",
};

/** The code with imports of the library names that it uses. */
export function withImports(code: string, zod = "zod"): string {
  const used = new Set(code.match(/(?<![\w"]|[^.]\.)\w+/g));
  const imports = Object.entries({ ...EXPORTS, [zod]: "z" }).flatMap(([module, names]) => {
    const needed = names.split(" ").filter((name) => used.has(name));
    return needed.length > 0 ? [`import { ${needed.join(", ")} } from "${module}";\n`] : [];
  });
  return `${imports.join("")}\n${code.trim()}\n`;
}

/** A graph that runs the steps in turn. The nodes of a step, by name and code, run together. */
export function steps(state: string, ...layers: Record<string, string>[]): string {
  const nodes = layers
    .flatMap(Object.entries)
    .map(([name, code]) => `\n  .addNode("${name}", ${code})`);
  const edges = layers.flatMap((layer, index) => {
    const earlier = Object.keys(layers[index - 1] ?? {});
    const from = index === 0 ? "START" : JSON.stringify(earlier.length > 1 ? earlier : earlier[0]);
    return Object.keys(layer).map((name) => `\n  .addEdge(${from}, "${name}")`);
  });
  const constructor = state.startsWith("new StateGraph") ? state : `new StateGraph(${state})`;
  return `export const graph = ${constructor}${nodes.join("")}${edges.join("")}\n  .compile();\n`;
}
