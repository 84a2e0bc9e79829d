import ts from "typescript";
import { callClosure, valueParameters } from "./calls";
import { findMethod, injectedInstance, unknownArguments } from "./classes";
import type { Interpreter } from "./interpreter";
import { LIMITS } from "./limits";
import { loadModule } from "./modules";
import { callersOf, subclassesOf } from "./references";
import {
  argumentsOf,
  declaredName,
  excerpt,
  hasModifier,
  isFunctionNode,
  sourceOf,
} from "./syntax";
import type { Closure, FunctionNode, Value } from "./values";

/** Callers of callers that are followed before the arguments are taken as unknown. */
const CALLER_DEPTH = 2;
/** The same for callers that hand on their own parameters. */
const PASSING_DEPTH = 6;

type Holder = FunctionNode | ts.PropertyDeclaration;

/**
 * Makes the interpreter evaluate calls wherever they stand: by running their module, else the
 * visible callers of their function, else that function with unknown arguments.
 */
export class Reacher {
  private readonly visited = new Set<ts.Node>();

  constructor(
    private readonly run: Interpreter,
    private readonly callerDepth = CALLER_DEPTH,
  ) {}

  reach(calls: readonly ts.Node[], depth = 0): void {
    const { wanted } = this.run;
    for (const call of calls) if (!wanted.has(call)) wanted.set(call, false);
    for (const call of calls) {
      if (depth > 0 && this.run.spent > LIMITS.stepsForCallers) return;
      loadModule(this.run, sourceOf(call));
      const holder = holderOf(call);
      if (!holder) continue;
      this.enter(holder, depth, () => wanted.get(call) === true, passesParameter(call, holder));
      if (depth === 0 && !wanted.get(call)) this.enterBlindly(holder);
    }
  }

  private enter(holder: Holder, depth: number, isReached: () => boolean, passesOn = false): void {
    const { run } = this;
    if (
      !this.visited.has(holder) &&
      depth < (passesOn ? PASSING_DEPTH : this.callerDepth) &&
      dependsOnCaller(holder)
    ) {
      this.visited.add(holder);
      this.reach(callersOf(run.project, holder).slice(0, LIMITS.callers), depth + 1);
    }
    if (isReached()) return;
    const type = ts.isClassLike(holder.parent) ? holder.parent : undefined;
    const outer = holderOf(type ?? holder);
    if (outer && !run.made.has(type ?? holder))
      this.enter(outer, depth, () => run.made.has(type ?? holder));
    if (type && !hasModifier(holder, ts.SyntaxKind.StaticKeyword))
      this.enterMember(holder, type, depth, isReached);
    else this.call(run.made.get(holder), run.made.get(holder.parent), depth);
  }

  /** The instances that were seen may all fail before they get there, while others would not. */
  private enterBlindly(holder: Holder): void {
    if (!ts.isClassLike(holder.parent)) return;
    const reason = "nothing in the project says what `this` is";
    const self = this.run.unknown({ kind: "parameter", reason, node: holder }, undefined, "this");
    this.call(this.run.made.get(holder), self, 0);
  }

  private enterMember(
    member: Holder,
    type: ts.ClassLikeDeclaration,
    depth: number,
    isReached: () => boolean,
  ): void {
    const { run } = this;
    const isAbstract = hasModifier(type, ts.SyntaxKind.AbstractKeyword);
    const subclasses = isAbstract ? subclassesOf(run.project, type).slice(0, LIMITS.callers) : [];
    for (const concrete of subclasses.length > 0 ? subclasses : [type]) {
      const wasReached = isReached();
      const self = this.instanceOf(concrete, depth);
      if (!self || (isReached() && !wasReached)) continue;
      const made = run.made.get(type);
      const name = declaredName(member);
      const method =
        made?.kind === "class" && name !== undefined ? findMethod(run, made, name) : undefined;
      this.call(method ?? run.made.get(member), self, depth);
    }
  }

  private instanceOf(type: ts.ClassLikeDeclaration, depth: number): Value | undefined {
    const { run } = this;
    loadModule(run, sourceOf(type));
    if (!run.instances.has(type) && depth < CALLER_DEPTH) {
      this.reach(callersOf(run.project, type).slice(0, 1), depth + 1);
    }
    const made = run.made.get(type);
    return (
      run.instances.get(type) ??
      (made?.kind === "class" ? run.force(injectedInstance(run, made)) : undefined)
    );
  }

  private call(callee: Value | undefined, self: Value | undefined, depth: number): void {
    const { run } = this;
    if (callee?.kind !== "closure" || ts.isConstructorDeclaration(callee.node)) return;
    const closure: Closure = callee;

    const waiting = [...run.wanted].filter(([, isReached]) => !isReached);
    const activity = run.newActivity(
      "build",
      false,
      depth > 0 ? LIMITS.stepsPerCaller : LIMITS.steps,
    );
    activity.entry = {};
    run.within(activity, () =>
      callClosure(closure, { run, node: closure.node, args: unknownArguments(run, closure), self }),
    );

    // A caller that was cut short leaves its callee to be entered on its own.
    if (depth > 0 && activity.troubles.length > 0)
      for (const [call] of waiting) run.wanted.set(call, false);
  }
}

function holderOf(node: ts.Node): Holder | undefined {
  return ts.findAncestor(
    node.parent,
    (at): at is Holder => isFunctionNode(at) || ts.isPropertyDeclaration(at),
  );
}

function passesParameter(call: ts.Node, holder: Holder): boolean {
  const names = isFunctionNode(holder) ? holder.parameters.map(({ name }) => excerpt(name)) : [];
  return argumentsOf(call).some((given) => ts.isIdentifier(given) && names.includes(given.text));
}

function dependsOnCaller(holder: Holder): boolean {
  return (
    ts.isClassLike(holder.parent) ||
    ts.isMethodDeclaration(holder) ||
    (isFunctionNode(holder) && valueParameters(holder).length > 0)
  );
}
