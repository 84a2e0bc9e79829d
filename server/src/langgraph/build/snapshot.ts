import type ts from "typescript";
import { spanOf, syntaxErrorIn } from "../../evaluate/syntax";
import type { Symbolic } from "../../evaluate/values";
import { groupBy, uniqueBy } from "../../model/collections";
import type { Fault } from "../../model/graph";
import { and, exists, type Guard, guardKey, implies, satisfiable } from "../../model/guard";
import { spanKey } from "../../model/span";
import type { Edge, Gap } from "../../model/task";
import type { Blueprint, BranchPlan, NodePlan } from "./blueprint";
import type { Builder } from "./builder";

/** What has been called on a builder where `path` holds. Later calls do not change a compiled graph. */
export function snapshot(builder: Builder, path: Guard): Blueprint {
  const { plan } = builder;
  plan.context.run.step(plan.nodes.length + plan.edges.length + plan.branches.length);
  const settle = <T extends { readonly when: Guard }>(calls: readonly T[]): T[] =>
    calls.flatMap((call) => {
      if (call.when === true) return call;
      if (!satisfiable(and(path, call.when))) return [];
      // A call made for some item of an unknown list counts as made.
      const when = exists(
        call.when,
        (term) => term.scope !== "run" || (term as Symbolic).perItem === true,
      );
      return { ...call, when: implies(path, when) || when };
    });
  const [nodes, branches] = [settle(plan.nodes), settle(plan.branches)];
  const added = new Set(nodes.map(({ name }) => name));
  const lateNodes = builder.addedTooLate.filter(({ name }) => added.has(name));
  return {
    ...plan,
    nodes,
    edges: uniqueBy(settle(plan.edges), edgeKey),
    branches: branches.map((branch) => ({
      ...branch,
      pathMap: branch.pathMap && settle(branch.pathMap),
    })),
    gaps: [...plan.gaps, ...limitGaps(builder), ...syntaxGaps([...builder.calls], "edges")],
    faults: [
      ...plan.faults,
      ...repeatsOf(nodes, ({ name }) => name).map(duplicateNode),
      ...repeatsOf(
        branches.filter((branch) => isPlainFunction(plan, branch)),
        ({ from }) => from.name,
      ).map(duplicateBranch),
      ...lateNodes.map(({ name, span }): Fault => ({
        kind: "join-before-node",
        message: `A list edge names \`${name}\` before it is added, so \`addEdge\` throws: Need to add a node named "${name}" first.`,
        span,
        node: name,
      })),
    ],
  };
}

/** Half-typed code parses as something, but not as what its author means. */
export function syntaxGaps(nodes: readonly ts.Node[], hides: Gap["hides"]): Gap[] {
  for (const node of nodes) {
    const span = syntaxErrorIn(node);
    if (span) return [{ hides, reason: "the code has a syntax error", span, when: true }];
  }
  return [];
}

/** A loop that makes the same call again adds nothing. */
function edgeKey({ from, to, call, when }: Edge): string {
  return `${spanKey(call)} ${guardKey(when)} ${[to, ...from].map(({ name }) => name).join("|")}`;
}

function limitGaps({ activities, plan }: Builder): Gap[] {
  return [...activities]
    .flatMap(({ troubles }) => troubles)
    .map(({ reason, node }) => ({
      hides: "edges",
      reason,
      span: spanOf(node ?? plan.site),
      when: true,
    }));
}

/** Pairs of calls with one key, where making one of them means making the other. */
function repeatsOf<T extends { readonly when: Guard }>(
  calls: readonly T[],
  keyOf: (call: T) => string,
): [T, T][] {
  return [...groupBy(calls, keyOf).values()].flatMap(([first, ...others]): [T, T][] => {
    const repeat = others.find(
      ({ when }) => implies(when, first.when) || implies(first.when, when),
    );
    return repeat ? [[first, repeat]] : [];
  });
}

function isPlainFunction({ context }: Blueprint, { router }: BranchPlan): boolean {
  return context.run.single(router.value)?.kind === "closure";
}

function duplicateNode([first, { name, span }]: [NodePlan, NodePlan]): Fault {
  const message = `The node \`${name}\` is added twice, so \`addNode\` throws: Node already present.`;
  return { kind: "duplicate-node", message, span, earlier: first.span, node: name };
}

function duplicateBranch([first, { from }]: [BranchPlan, BranchPlan]): Fault {
  const message = `\`${from.name}\` is given two routers, so \`addConditionalEdges\` throws: Condition already present.`;
  return {
    kind: "duplicate-branch",
    message,
    span: from.span,
    earlier: first.from.span,
    node: from.name,
  };
}
