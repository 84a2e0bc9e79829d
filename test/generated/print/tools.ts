import type { AgentPlan, StatePlan, ToolPlan } from "../plan";
import { returning } from "./branching";
import { declareState } from "./state";
import { mapArms } from "./targets";
import { members } from "./updates";
import { block, camel, object, quote, table, type Writer } from "./writer";

const RECEIPT = `function receipt(config: any) {
  return new ToolMessage({ content: "done", tool_call_id: config.toolCall.id });
}`;

/** An expression for the list of tools. */
export function declareTools(writer: Writer, state: StatePlan, tools: readonly ToolPlan[]): string {
  const list = `[${tools.map((tool) => declareTool(writer, state, tool)).join(", ")}]`;
  return writer.spell("function", `${state.name} tools`, [
    () => list,
    () => writer.declare(`${state.name}/nodes`, `const ${state.name}Tools = ${list};`),
  ]);
}

export function declareAgent(writer: Writer, agent: AgentPlan): void {
  const schema = declareState(writer, agent);
  const model = `modelFor(${quote(agent.name)})`;
  const tools = `tools: ${declareTools(writer, agent, agent.tools)}`;
  const middleware = `createMiddleware({ name: "notes", stateSchema: ${schema}, ${tools} })`;
  // A middleware's required fields must be in the agent's input.
  const canStartEmpty = agent.fields.every(({ initial }) => initial !== "none");
  const call =
    agent.style === "annotation"
      ? `createReactAgent(${table([
          `llm: ${model}`,
          tools,
          `stateSchema: ${schema}`,
          ...writer.pick("builder", agent.name, [[], ['version: "v2"']]),
        ])})`
      : `createAgent(${table([
          `model: ${model}`,
          ...writer.pick("builder", agent.name, [
            [tools, `stateSchema: ${schema}`],
            [tools, `stateSchema: ${schema}`, 'version: "v1"'],
            ...(canStartEmpty ? [["tools: []", `middleware: [${middleware}]`]] : []),
          ]),
        ])})`;
  writer.declare(`${agent.name}/graph`, `const ${agent.name}Graph = ${call};`);
}

function declareTool(writer: Writer, state: StatePlan, { name, body }: ToolPlan): string {
  const arms = mapArms(body, (writes, arm) => {
    if (writes.length === 0) return { value: '"nothing found"' };
    const changes = members({ writer, state, name: `${name} ${arm}` }, writes);
    const update = object([...changes, `messages: [${writer.share(RECEIPT)}(config)]`]);
    return { value: `new Command({ update: ${update} })` };
  });
  const run = `async (_input: unknown, config: unknown) => ${block(returning(writer, name, arms))}`;
  const facts = [`name: ${quote(name)}`, 'description: "Helps."', "schema: z.object({})"];
  const declare = (text: string) => writer.declare(`${state.name}/nodes`, text);
  const made = `tool(${run}, ${object(facts)})`;
  const structured = `func: (input, _manager, config) => ${camel(`run ${name}`)}(input, config)`;
  return writer.spell("function", name, [
    () => declare(`const ${camel(name)} = ${made};`),
    () => `${declare(`const ${camel(`make ${name}`)} = () => ${made};`)}()`,
    () => {
      declare(`const ${camel(`run ${name}`)} = ${run};`);
      const options = table([...facts, structured]);
      return declare(`const ${camel(name)} = new DynamicStructuredTool(${options});`);
    },
  ]);
}
