import type ts from "typescript";
import { imported } from "../edit/imports";
import { stringText } from "../edit/layout";
import type { Patch } from "../edit/patch";
import { bodyOf, type MergeKind, MERGES } from "./catalogue";

/** The reducer that a fix gives a field. */
export interface Plan {
  readonly kind: MergeKind;
  /** Whether `undefined` or `null` can reach it. */
  readonly nullable: boolean;
  /** Whether the field can be given a neutral default without any code noticing. */
  readonly mayDefault: boolean;
  /** Whether a writer is to use `Overwrite`. */
  readonly overwritten?: boolean;
}

/** The function. `type` is for the places where the compiler cannot infer the parameters. */
export function reducerText(patch: Patch, at: ts.Node, plan: Plan, type?: string): string {
  const { kind, nullable } = plan;
  let body = bodyOf(kind, nullable);
  if (kind === "messages") {
    const reducer = imported(patch, at, "messagesStateReducer");
    if (!nullable && !type) return reducer;
    body = `${reducer}(${body})`;
  }
  const annotation = type ? `: ${type}` : "";
  const current = kind === "newest" ? "_current" : "current";
  const result = nullable ? annotation : "";
  return `(${current}${annotation}, next${annotation})${result} => ${body}`;
}

/** The `default` property for a field that has none, if it is to get one. */
export function neutralDefault(plan: Plan, type?: string): string[] {
  const { neutral, startsNeutral } = MERGES[plan.kind];
  return plan.mayDefault && startsNeutral && neutral ? [defaultProperty(neutral, type)] : [];
}

export function defaultProperty(value: string, type?: string): string {
  return `default: ()${type ? `: ${type}` : ""} => ${value.startsWith("{") ? `(${value})` : value}`;
}

export function neutralText(at: ts.Node, kind: MergeKind): string | undefined {
  return kind === "join" ? stringText(at, "") : MERGES[kind].neutral;
}
