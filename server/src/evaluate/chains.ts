import ts from "typescript";
import { evaluateAwaited } from "./awaiting";
import { callMethod, callValue, construct } from "./calls";
import { superMember } from "./classes";
import { reachOf } from "./deferral";
import { evaluate } from "./expressions";
import { type Interpreter, isPending } from "./interpreter";
import { LIMITS } from "./limits";
import { exactValues, listOf } from "./lists";
import { evaluateItems } from "./literals";
import { getComputed, getMember } from "./members";
import { importModule } from "./modules";
import type { Scope } from "./scope";
import { isFunctionNode } from "./syntax";
import { type Call, isNullish, primitive, UNDEFINED, type Value } from "./values";

type Link = ts.AccessExpression | ts.CallExpression;

/** `a.b(c)[d].e(f)`, from the left and without recursion: a builder can chain thousands of calls. */
export function evaluateChain(run: Interpreter, node: ts.Expression, scope: Scope): Value {
  const links: Link[] = [];
  let root = node;
  while (isLink(root)) {
    if (ts.isCallExpression(root) && handlesRejection(root)) break;
    links.push(root);
    root =
      ts.isCallExpression(root) && isLink(root.expression) && !ts.isCallExpression(root.expression)
        ? root.expression.expression
        : root.expression;
  }
  let value = evaluateRoot(run, root, links, scope);
  for (const link of links.toReversed()) {
    run.step();
    value = ts.isCallExpression(link)
      ? evaluateCall(run, link, value, scope)
      : evaluateAccess(run, link, value, scope);
  }
  return ts.isPropertyAccessExpression(node) ? namedHere(run, value, node) : value;
}

export function evaluateNew(run: Interpreter, node: ts.NewExpression, scope: Scope): Value {
  const callee = evaluate(run, node.expression, scope);
  const call = callOf(run, node, scope);
  return nowOrLater(callee, undefined, call, () => construct(callee, call));
}

/** Nearly every tag makes a prompt or a query, so it is called only if its result is needed. */
export function evaluateTagged(
  run: Interpreter,
  node: ts.TaggedTemplateExpression,
  scope: Scope,
): Value {
  const { template } = node;
  const spans = ts.isTemplateExpression(template) ? template.templateSpans : [];
  const head = ts.isTemplateExpression(template) ? template.head : template;
  const texts = [head, ...spans.map(({ literal }) => literal)].map(({ text }) =>
    primitive(text, node),
  );
  const tag = evaluate(run, node.tag, scope);
  const args = [
    listOf(run, texts),
    ...spans.map(({ expression }) => evaluate(run, expression, scope)),
  ];
  return run.defer(node, () => callValue(tag, { run, node, args }));
}

function isLink(node: ts.Node): node is Link {
  return (
    ts.isPropertyAccessExpression(node) ||
    ts.isElementAccessExpression(node) ||
    ts.isCallExpression(node)
  );
}

/** Takes from `links` the first one where it has a meaning of its own, as after `super`. */
function evaluateRoot(run: Interpreter, root: ts.Expression, links: Link[], scope: Scope): Value {
  if (ts.isCallExpression(root)) return evaluateRejection(run, root, scope);
  if (root.kind !== ts.SyntaxKind.SuperKeyword && root.kind !== ts.SyntaxKind.ImportKeyword)
    return evaluate(run, root, scope);
  const link = links.pop();
  const receiver = scope.findReceiver();
  if (!link || !ts.isCallExpression(link)) {
    return link && ts.isPropertyAccessExpression(link)
      ? superMember(run, receiver, link.name)
      : run.unknown();
  }
  const call = callOf(run, link, scope);
  if (root.kind === ts.SyntaxKind.ImportKeyword) return importModule(call);
  if (ts.isPropertyAccessExpression(link.expression)) {
    return callValue(superMember(run, receiver, link.expression.name), {
      ...call,
      self: receiver?.self,
    });
  }
  receiver?.callSuper?.(call.args, link);
  return UNDEFINED;
}

function evaluateAccess(
  run: Interpreter,
  link: ts.AccessExpression,
  owner: Value,
  scope: Scope,
): Value {
  if (ts.isPropertyAccessExpression(link)) {
    return run.after([owner], () => {
      const member = getMember(run, owner, link.name.text, link.name);
      if (member.kind === "unknown" && member.term.counts && tellsMissingFromEmpty(link))
        member.term.owner = undefined;
      return member;
    });
  }
  const key = evaluate(run, link.argumentExpression, scope);
  return run.after([owner], () => getComputed(run, owner, key, link.argumentExpression));
}

/** `list?.length === 0` is false without a list, so its length cannot be taken as 0 there. */
function tellsMissingFromEmpty(link: ts.PropertyAccessExpression): boolean {
  const { parent } = link;
  if (!ts.isOptionalChain(link) || !ts.isBinaryExpression(parent)) return false;
  return /^(?:[=!]==? 0|<=? \d+)$/.test(
    `${parent.operatorToken.getText()} ${parent.right.getText()}`,
  );
}

/** `subject` is the receiver of a method call, or else the function itself. */
function evaluateCall(
  run: Interpreter,
  link: ts.CallExpression,
  subject: Value,
  scope: Scope,
): Value {
  const callee = link.expression;
  const settlesAll = ts.isPropertyAccessExpression(callee) && callee.name.text === "allSettled";
  const call = settlesAll
    ? run.unwatched(() => callOf(run, link, scope))
    : callOf(run, link, scope);
  if (!isLink(callee) || ts.isCallExpression(callee)) {
    return nowOrLater(subject, undefined, call, () => callValue(subject, call));
  }
  const key = ts.isPropertyAccessExpression(callee)
    ? primitive(callee.name.text)
    : evaluate(run, callee.argumentExpression, scope);
  const hasOtherOptions = (): boolean => run.force(subject).kind === "choice";
  const keyNode = ts.isPropertyAccessExpression(callee) ? callee.name : callee.argumentExpression;
  return nowOrLater(undefined, subject, call, () =>
    run.each(subject, (self) => {
      if (isNullish(self) && ts.isOptionalChain(link)) return UNDEFINED;
      return isNullish(self) && hasOtherOptions()
        ? run.throw()
        : callMethod(self, key, call, keyNode);
    }),
  );
}

function nowOrLater(
  callee: Value | undefined,
  receiver: Value | undefined,
  call: Call,
  perform: () => Value,
): Value {
  const { run } = call;
  const reach = reachOf(callee, receiver, call);
  if (reach === "anything") return perform();
  // Each level may take half of what is left, so the innermost costly call is the one that is cut.
  if (reach === "own-values")
    return run.contain(
      Math.max(run.activity.budget / 2, LIMITS.stepsPerHelper),
      call.node,
      perform,
    );
  // What is awaited does input or output, which can fail whatever it is given.
  run.mayThrow(ts.isAwaitExpression(call.node.parent) ? "code" : "data");
  return run.defer(call.node, perform);
}

function callOf(run: Interpreter, node: ts.CallExpression | ts.NewExpression, scope: Scope): Call {
  if (run.wanted.has(node)) run.wanted.set(node, true);
  const items = evaluateItems(run, node.arguments ?? [], scope);
  const args = exactValues(run, items) ?? items.map(({ value }) => value);
  return { run, node, args, items, scope };
}

/** `promise.catch(handler)` and `promise.then(use, handler)` are a `try` around the promise. */
function handlesRejection(call: ts.CallExpression): boolean {
  if (!ts.isPropertyAccessExpression(call.expression)) return false;
  const method = call.expression.name.text;
  const [first, second] = call.arguments;
  if (method === "then") return second !== undefined;
  return (
    method === "catch" &&
    first !== undefined &&
    (isFunctionNode(first) || ts.isIdentifier(first) || isLink(first))
  );
}

function evaluateRejection(run: Interpreter, node: ts.CallExpression, scope: Scope): Value {
  const promise = (node.expression as ts.PropertyAccessExpression).expression;
  const handlers = callOf(run, node, scope).args;
  const pass = (handler: Value | undefined, value: Value): Value =>
    callValue(handler ?? UNDEFINED, { run, node, args: [value] });
  return run.attempt(
    () => {
      const value = evaluateAwaited(run, promise, scope);
      return handlers.length > 1 ? pass(handlers[0], value) : value;
    },
    (error) => pass(handlers.at(-1), error),
  );
}

/** In `goto: Nodes.Plan`, the place that names the node is this one and not the enum. */
export function namedHere(run: Interpreter, value: Value, node: ts.Expression): Value {
  const held = (value.kind === "lazy" && value.result) || value;
  if (isPending(held) && held.foreign)
    return run.lazy(() => namedHere(run, run.force(held), node), true);
  if (held.kind !== "primitive" || typeof held.value !== "string") return held;
  const isNamedInFunction = held.origin && ts.findAncestor(held.origin, isFunctionNode);
  return isNamedInFunction ? held : primitive(held.value, node);
}
