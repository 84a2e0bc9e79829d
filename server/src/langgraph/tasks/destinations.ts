import type ts from "typescript";
import { firstOf } from "../../evaluate/choice";
import { anyNumberOf, newList } from "../../evaluate/lists";
import { namesKey } from "../../evaluate/members";
import { literalsOf, presentAlternatives, type Shape, unionOf } from "../../evaluate/shape";
import { spanOf } from "../../evaluate/syntax";
import { Transplant } from "../../evaluate/transplant";
import { equalsLiteral, shapeOfUnknown } from "../../evaluate/unknowns";
import {
  isNullish,
  type Primitive,
  type Symbolic,
  UNDEFINED,
  type Unknown,
  type Value,
} from "../../evaluate/values";
import { END, START } from "../../model/graph";
import { anyOf, atomsOf, type Guard, implies, not, tested } from "../../model/guard";
import type { Branch, Route } from "../../model/task";
import type { Literal } from "../../model/term";
import { gapOf, libraryValue, type Written } from "../arguments";
import type { BranchPlan } from "../build/blueprint";
import { Command, Send } from "../control";
import { acrossItems, boundedItems, narrowed, nested, type Occurrence } from "./occurrence";
import { placeOf } from "./results";
import type { TaskRecord } from "./task-record";

export interface Router {
  readonly plan: BranchPlan;
  readonly branch: Branch;
}

/** Whether the task itself got the value, as from a model with a schema for its output. */
function isFresh({ term, cause }: Unknown): boolean {
  return term.scope === "task" && cause.kind === "data" && cause.node !== undefined;
}

/** Whether a test that may depend on it, such as `next.startsWith("x")`, may keep names out. */
function isSifted({ term }: Unknown, { when }: Occurrence): boolean {
  const isComputed = ({ derivation }: Symbolic): boolean =>
    derivation !== undefined &&
    [derivation.base, ...derivation.others].some((part) => part === term || isComputed(part));
  const isOpaque = (other: Symbolic): boolean =>
    other !== term && other.scope === "task" && !other.derivation;
  return atomsOf(when)
    .map((atom) => atom.term as Symbolic)
    .some((other) => isComputed(other) || isOpaque(other));
}

/** The values that are left where the code has checked it against a list, as by `names.includes(next)`. */
function admittedBy(when: Guard, target: Unknown): Literal[] | undefined {
  const compared = atomsOf(when).flatMap(({ term, test }) =>
    term === target.term && test.kind === "equals" ? [test.value] : [],
  );
  const isListed = implies(when, anyOf(compared.map((value) => equalsLiteral(target, value))));
  return isListed && compared.length > 0
    ? compared.filter((value) => typeof value === "string")
    : undefined;
}

/** The class of what a node has just written is fixed by its code, so only one arm is ever taken. */
function turnsOnOwnClass(when: Guard): boolean {
  const last = typeof when === "boolean" ? undefined : (when.lowest.term as Symbolic);
  return last?.scope === "task" && last.derivation?.testsClass === true;
}

/** Whether a test that keeps some values out may have been too intricate to follow. */
function restsOnGuess(when: Guard): boolean {
  return atomsOf(when).some(({ term }) => (term as Symbolic).isGuess);
}

/** Turns what a router returns, or a `goto` holds, into routes. */
export class Destinations {
  constructor(
    private readonly record: TaskRecord,
    private readonly router?: Router,
  ) {}

  collect({ value, node }: Written, occurs: Occurrence, isItem = false): void {
    const { run } = this.record.reader;
    const options = run.options(value);
    for (const option of options) {
      const target = libraryValue(run, option.value);
      const here = narrowed(occurs, option.when);
      if (here.when === false) continue;
      if (target instanceof Send) this.collectSend(target, here);
      else if (target.kind === "primitive")
        this.collectName(target, node, here, options.length === 1 && !isItem);
      else if (target.kind === "unknown") this.collectUnknown(target, node, here, isItem);
      else if (target instanceof Command && this.router)
        this.addLabel("new Command(…)", target.parts.node, here);
      else if (target.kind === "list" && !isItem) {
        const [first, second] = target.items;
        if (first?.whole && !second && this.collectWritten(first.whole, node, here)) continue;
        for (const item of boundedItems(run, target, node))
          this.collect({ value: item.value, node }, nested(here, item), true);
      }
    }
  }

  private collectName(
    { value, origin, isPresumed, isAssembled }: Primitive,
    fallback: ts.Node,
    occurs: Occurrence,
    isCertain: boolean,
  ): void {
    // A router that can fall off its end has usually covered every value of its type before.
    const isMissing = value === undefined || value === null;
    const { router } = this;
    const isLabel =
      typeof value === "string" ||
      (router !== undefined && (router.plan.pathMap !== undefined || typeof value === "boolean"));
    if (isMissing ? !isCertain || !router : !isLabel) return;
    // A type also lists what is meant for other routers, or is kept out by tests that are not followed.
    const labels = router?.plan.pathMap?.map(({ label }) => label);
    const isDoubtful = isPresumed ?? (isAssembled && restsOnGuess(occurs.when));
    if (isDoubtful && !(labels?.includes(String(value)) ?? this.exists(String(value)))) return;
    const throws = isMissing || (value === false && !router?.plan.pathMap);
    this.addLabel(String(value), origin ?? fallback, occurs, throws ? { unmapped: true } : {});
  }

  private addLabel(
    label: string,
    node: ts.Node,
    occurs: Occurrence,
    marks: Partial<Route> = {},
  ): void {
    const { pathMap, isMapOpen } = this.router?.plan ?? {};
    const entries = pathMap?.filter((entry) => entry.label === label);
    if (!entries) return this.add(label, node, occurs, marks);
    for (const { to, when } of entries) this.add(to.name, node, narrowed(occurs, when), marks);
    if (entries.length > 0) return;
    if (!isMapOpen) this.add(label, node, occurs, { unmapped: true });
    else if (this.exists(label)) this.add(label, node, occurs, { guessed: true });
  }

  private add(to: string, node: ts.Node, occurs: Occurrence, marks: Partial<Route>): void {
    const { when } = acrossItems(this.record.reader.run, occurs);
    if (when === false) return;
    const doubt = marks.unmapped && turnsOnOwnClass(when) ? { guessed: true } : {};
    const span = spanOf(node);
    this.record.routes.push({ ...this.routeKind(), to, when, span, ...marks, ...doubt });
  }

  private collectSend(send: Send, occurs: Occurrence): void {
    const { reader, routes } = this.record;
    const { run } = reader;
    // The library drops a `Send` without a payload.
    if (send.payload === UNDEFINED) return;
    const addSend = (to: string, node: ts.Node, here: Occurrence, guessed?: boolean): void => {
      const { when, twice } = acrossItems(run, here);
      if (when === false) return;
      const task = reader.sentTask(to, send, here.when, this.record.name);
      routes.push({
        ...this.routeKind(),
        to,
        when,
        span: spanOf(node),
        send: { task, twice, span: spanOf(send.node) },
        guessed,
      });
    };
    const targets = run.options(send.target.value);
    for (const { when, value } of targets) {
      // A table that misses has usually covered every key that the code can ask for.
      if (isNullish(value) && targets.length > 1) continue;
      const here = narrowed(occurs, when);
      if (value.kind === "primitive") addSend(String(value.value), send.target.node, here);
      if (value.kind !== "unknown") continue;
      const declared = this.router?.plan.pathMap?.map(({ to }) => to.name);
      const { names, guessed } = this.candidates(
        value,
        shapeOfUnknown(value),
        declared,
        send.target.node,
        here,
      );
      for (const name of names) {
        if (name !== END && this.exists(name))
          addSend(name, send.target.node, narrowed(here, namesKey(value, name)), guessed);
      }
    }
  }

  private collectUnknown(
    target: Unknown,
    node: ts.Node,
    occurs: Occurrence,
    isItem: boolean,
  ): void {
    const { run } = this.record.reader;
    const shapes = presentAlternatives(shapeOfUnknown(target));
    const singles = shapes.filter(({ kind }) => kind !== "list");
    const isNamed = singles.every(({ kind }) => kind === "literal" || kind === "boolean");
    if (!isItem && (!isNamed || singles.length === 0) && this.collectWritten(target, node, occurs))
      return;
    const isList =
      singles.length < shapes.length && !isItem && (singles.length === 0 || run.chance());
    for (const item of isList === false ? [] : anyNumberOf(run, target)) {
      this.collect({ value: item.value, node }, nested(narrowed(occurs, isList), item), true);
    }
    if (singles.length === 0) return;
    const here = narrowed(occurs, not(isList));
    const labels = this.router?.plan.pathMap?.map(({ label }) => label);
    const { names, guessed } = this.candidates(target, unionOf(singles), labels, node, here);
    // A field's type also covers what is written for other routers, but a fresh value's type does not.
    const isEachPossible =
      literalsOf(unionOf(singles)) !== undefined && isFresh(target) && !isSifted(target, here);
    for (const name of names) {
      if (isEachPossible || (labels ? labels.includes(name) : this.exists(name)))
        this.addLabel(name, node, narrowed(here, namesKey(target, name)), { guessed });
    }
  }

  /** A target read from a field is one of the values that the graph's nodes write there. */
  private collectWritten(target: Unknown, node: ts.Node, occurs: Occurrence): boolean {
    const { run } = this.record.reader;
    const values =
      this.record.name === START ? undefined : this.record.reader.writtenTargets(target);
    if (!values) return false;
    const lists: Value[] = values
      .filter(({ kind }) => kind === "list")
      .map((list) => new Transplant(run).value(list));
    const labels = this.router?.plan.pathMap?.map(({ label }) => label);
    if (lists.length === 0 && labels) {
      for (const value of isSifted(target, occurs) ? [] : values) {
        const name = value.kind === "primitive" && value.value;
        if (typeof name === "string" && name !== "" && !labels.includes(name))
          this.collect({ value, node }, narrowed(occurs, namesKey(target, name)));
      }
      return false;
    }
    const named = values.flatMap((value) =>
      value.kind === "primitive"
        ? { when: tested(target.term, { kind: "equals", value: value.value }), value }
        : [],
    );
    const listed = lists.map((value, index) => ({
      when: index === lists.length - 1 || run.chance(),
      value,
    }));
    const known = named.filter(
      ({ value: { value: name } }) =>
        typeof name === "string" &&
        (labels !== undefined || this.exists(name) || (name !== "" && !isSifted(target, occurs))),
    );
    for (const { when, value } of run.options(firstOf([...known, ...listed], newList(run, [])))) {
      this.collect({ value, node }, narrowed(occurs, when));
    }
    return true;
  }

  /** The names that one unknown target can be: by its type or the code's checks, else by what the builder declares. */
  private candidates(
    target: Unknown,
    shape: Shape,
    declared: readonly string[] | undefined,
    node: ts.Node,
    { when, twice }: Occurrence,
  ): { names: readonly string[]; guessed?: boolean } {
    const { record } = this;
    const literals = (literalsOf(shape) ?? admittedBy(when, target))?.map(String);
    if (literals) return { names: literals };
    const listed =
      declared ?? (this.router ? undefined : record.plans[0]?.ends?.map(({ name }) => name));
    // The untyped result of unknown code could as well be a list, or `Send`s.
    const isUntyped = presentAlternatives(shape).some(
      ({ kind }) => kind === "any" || kind === "named",
    );
    const isOpaque =
      isUntyped && target.term.scope !== "state" && !target.term.derivation && !target.term.perItem;
    if (!listed || isOpaque) {
      const gap = gapOf("routes", "the destination", target.cause, placeOf(target, node), when);
      record.gaps.push({ ...gap, single: !isUntyped && twice === false });
    }
    return listed
      ? { names: [...new Set(listed)] }
      : { names: [...record.reader.nodeNames], guessed: true };
  }

  private exists(name: string): boolean {
    return name === END || this.record.reader.nodeNames.has(name);
  }

  private routeKind(): Pick<Route, "kind" | "branch"> {
    return this.router ? { kind: "router", branch: this.router.branch } : { kind: "goto" };
  }
}
