import type ts from "typescript";
import { firstOf } from "../../evaluate/choice";
import type { Interpreter } from "../../evaluate/interpreter";
import { type Behaviour, builtin } from "../../evaluate/natives";
import { spanOf } from "../../evaluate/syntax";
import { type Call, primitive, type Value } from "../../evaluate/values";
import { unique } from "../../model/collections";
import type { Guard } from "../../model/guard";
import type { Span } from "../../model/span";
import { option, type Written, writtenArgument } from "../arguments";
import type { NodePlan } from "../build/blueprint";
import type { Builder } from "../build/builder";

/** Adds the nodes and edges that the library makes. The user's call stands for them in the code. */
export class Wiring {
  private readonly span: Span;

  constructor(
    readonly builder: Builder,
    private readonly site: ts.Node = builder.plan.site,
  ) {
    this.span = spanOf(site);
  }

  node(name: string, action: Written | Behaviour, options: Partial<NodePlan> = {}): void {
    const { span } = this;
    const given = typeof action === "function" ? this.written(action) : action;
    this.builder.plan.nodes.push({ name, span, call: span, when: true, action: given, ...options });
  }

  edge(from: string, to: string, when: Guard = true): void {
    const { span } = this;
    this.builder.plan.edges.push({
      from: [{ name: from, span }],
      to: { name: to, span },
      join: false,
      call: span,
      when,
    });
  }

  /** Goes on to any one of the targets; to the last exactly where `takesLast` holds, if given. */
  route(from: string, targets: readonly string[], takesLast?: Guard): void {
    const names = unique(targets);
    const last = targets.at(-1);
    if (last === undefined) return;
    if (names.length === 1) return this.edge(from, last);
    const { span } = this;
    const router = ({ run }: Call): Value => {
      const others = names.filter((name) => name !== last);
      const options = others.map((name, index) => ({
        when: (takesLast !== undefined && index === others.length - 1) || run.chance(),
        value: primitive(name),
      }));
      const exit = primitive(last);
      return firstOf([{ when: takesLast ?? false, value: exit }, ...options], exit);
    };
    this.builder.plan.branches.push({
      from: { name: from, span },
      router: this.written(router),
      pathMap: names.map((name) => ({ label: name, to: { name, span }, when: true })),
      call: span,
      when: true,
    });
  }

  private written(behaviour: Behaviour): Written {
    return { value: builtin(behaviour), node: this.site };
  }
}

/** The options of a prebuilt's call, and the one state schema in them. */
export interface AgentOptions extends Written {
  readonly stateSchema: Written | undefined;
}

/** Options or a schema that are chosen by a condition make one graph for each choice. */
export function eachChoice(call: Call, build: (options: AgentOptions) => Value): Value {
  const { run } = call;
  const given = writtenArgument(call, 0);
  return run.each(given.value, (value) => eachSchema(run, { ...given, value }, build));
}

function eachSchema(
  run: Interpreter,
  options: Written,
  build: (options: AgentOptions) => Value,
): Value {
  const schema = option(run, options, "stateSchema");
  if (!schema) return build({ ...options, stateSchema: undefined });
  return run.each(schema.value, (value) =>
    build({
      ...options,
      stateSchema: value.kind === "primitive" ? undefined : { ...schema, value },
    }),
  );
}
