import ts from "typescript";
import { declaredName } from "../../evaluate/syntax";
import { END, type Graph } from "../../model/graph";
import { spanKey } from "../../model/span";
import type { Branch } from "../../model/task";
import { code } from "../../rules/wording";
import { nameText } from "../causes/builder";
import { isMemberOf } from "../current-value";
import { calledFunction } from "../edit/definitions";
import { imported } from "../edit/imports";
import { keyText, stringText } from "../edit/layout";
import { appendItem, chainAfter, insertStatementAfter } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { exportedName, isNew, resolved } from "../edit/scope";
import {
  bare,
  completes,
  descendants,
  enclosingFunction,
  type FunctionNode,
  isAsync,
  ownNodes,
  propertyValue,
  resultsOf,
} from "../edit/syntax";
import type { Draft, Problem, Remedy } from "../remedy";

/** For `state-mutation`: the value that is assigned gets returned. */
export function mutationRemedies({ finding, graph }: Problem): Remedy[] {
  const draft: Draft = (patch) => {
    const [field = ""] = finding.fields;
    const task = need(
      graph.tasks.find(({ mutations }) =>
        mutations.some(({ span }) => spanKey(span) === spanKey(finding.span)),
      ),
    );
    const assignment = patch.nodeAt(finding.span);
    const target = need(
      descendants(assignment, ts.isExpression).find((node) =>
        isMemberOf(need(descendants(node, ts.isIdentifier)[0] ?? node), node),
      ),
    );
    const property = `${keyText(assignment, field)}: ${target.getText()}`;
    const fn = need(enclosingFunction(assignment));
    const results = resultsOf(fn).filter((result) => result.pos >= assignment.end);
    if (
      task.mutations.some(
        ({ span, by }) => by === "router" && spanKey(span) === spanKey(finding.span),
      )
    ) {
      const branch = need(graph.branches.find(({ from }) => from.name === task.node));
      const name = turnIntoNode(patch, graph, branch, fn, (result) =>
        results.includes(result) ? property : undefined,
      );
      return `Turn the router into a node ${code(name)}, which writes ${code(field)} and chooses with \`goto\``;
    }
    need(patch.functionAt(graph.nodes.find(({ name }) => name === task.node)?.body) === fn);
    for (const result of results) addToUpdate(patch, result, property);
    returnAtOpenEnds(patch, fn, assignment, `{ ${property} }`);
    return `Return ${code(field)} from ${code(task.node)}`;
  };
  return [[draft]];
}

function addToUpdate(patch: Patch, result: ts.Node, property: string): void {
  const value = bare(result);
  if (ts.isObjectLiteralExpression(value)) return appendItem(patch, value, property);
  if (!isNew(value, "Command")) {
    const helper = ts.isCallExpression(value) ? calledFunction(patch, value) : undefined;
    const updates = helper ? resultsOf(helper) : [value];
    need(updates.every((update) => ts.isObjectLiteralExpression(resolved(update))));
    const isPromise = helper && isAsync(helper) && !ts.isAwaitExpression(result);
    need(!isPromise || isAsync(need(enclosingFunction(result))));
    return patch.wrap(result, isPromise ? "{ ...await " : "{ ...", `, ${property} }`);
  }
  const options = needKind(value.arguments?.[0], ts.isObjectLiteralExpression);
  const update = propertyValue(options, "update");
  if (update) addToUpdate(patch, update, property);
  else appendItem(patch, options, `update: { ${property} }`);
}

function returnAtOpenEnds(
  patch: Patch,
  fn: FunctionNode,
  assignment: ts.Node,
  update: string,
): void {
  for (const statement of ownNodes(fn, ts.isReturnStatement)) {
    if (statement.expression || statement.pos < assignment.end) continue;
    patch.insert(statement, statement.getStart() + "return".length, ` ${update}`);
  }
  const last = ts.isBlock(fn.body) ? fn.body.statements.at(-1) : undefined;
  if (last && completes(fn.body)) insertStatementAfter(patch, last, `return ${update}`);
}

/** A `goto` has no path map, so a label becomes the node that it stands for. */
function nameTarget(patch: Patch, result: ts.Node, { pathMap = [] }: Branch): void {
  if (pathMap.every(({ label, to }) => label === to.name)) return;
  const value = resolved(result);
  const label = exportedName(value) === "END" ? END : needKind(value, ts.isStringLiteralLike).text;
  const { to } = need(pathMap.find((entry) => entry.label === label));
  if (to.name !== label) patch.replace(result, nameText(patch, result, to));
}

/** Only a node can write, so the router becomes one, a step after the node that it followed. */
function turnIntoNode(
  patch: Patch,
  graph: Graph,
  branch: Branch,
  router: FunctionNode,
  updateOf: (result: ts.Node) => string | undefined,
): string {
  const call = patch.callAt(branch.call);
  const [source, action] = call.arguments;
  const routes = graph.tasks
    .flatMap((task) => task.routes)
    .filter((route) => route.branch === branch);
  const isOwn = graph.branches.every(
    (other) => other === branch || spanKey(other.router) !== spanKey(branch.router),
  );
  need(patch.functionAt(branch.router) === router);
  need(isOwn);
  if (router.type) {
    const colon = router.getSourceFile().text.lastIndexOf(":", router.type.pos);
    patch.replaceRange(router, colon, router.type.end, "");
  }
  const wanted = declaredName(router) ?? `${branch.from.name}Router`;
  const isTaken = [...graph.nodes, ...graph.fields].some(({ name }) => name === wanted);
  const name = isTaken ? `${wanted}Node` : wanted;
  const command = `new ${imported(patch, router, "Command")}`;
  for (const result of resultsOf(router)) {
    const update = updateOf(result);
    nameTarget(patch, result, branch);
    patch.wrap(result, `${command}({ goto: `, `${update ? `, update: { ${update} }` : ""} })`);
  }
  const ends = new Map(
    routes.map(({ to, span }) => [to, nameText(patch, call, { name: to, span })]),
  );
  patch.replaceRange(
    call,
    call.expression.name.getStart(),
    need(source).end,
    `addNode(${stringText(call, name)}`,
  );
  patch.replaceRange(
    call,
    need(action).end,
    call.end,
    `, { ends: [${[...ends.values()].join(", ")}] })`,
  );
  chainAfter(patch, call, `addEdge(${need(source).getText()}, ${stringText(call, name)})`);
  return name;
}
