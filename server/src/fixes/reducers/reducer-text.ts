import type ts from "typescript";
import { imported } from "../edit/imports";
import { stringText } from "../edit/layout";
import type { Patch } from "../edit/patch";
import type { PartSchemas } from "./bounds";
import { clearingText, replacementText } from "./overwrite";
import { bodyOf, type MergeKind, MERGES, type Parts } from "./catalogue";

/** The reducer that a fix gives a field. */
export interface Plan extends Parts {
  readonly kind: MergeKind;
  /** Whether `undefined` or `null` can reach it. */
  readonly nullable: boolean;
  /** Whether the field can be given a neutral default without any code noticing. */
  readonly mayDefault: boolean;
  /** Whether a writer is to use `Overwrite`. */
  readonly overwritten?: boolean;
  /** Whether a writer is to use `{ replaceWith }`, on a version that has no `Overwrite`. */
  readonly replaceable?: boolean;
  /** Whether an empty list is to clear the field. */
  readonly clearable?: boolean;
  readonly schemas?: PartSchemas;
}

/** The function. `type` is for the places where the compiler cannot infer the parameters. */
export function reducerText(patch: Patch, at: ts.Node, plan: Plan, type?: string): string {
  const { kind, nullable } = plan;
  let body = bodyOf(kind, nullable, plan);
  if (kind === "messages") {
    const reducer = imported(patch, at, "messagesStateReducer");
    if (!nullable && !type && !plan.replaceable && !plan.schemas) return reducer;
    body = `${reducer}(${body})`;
  }
  if (plan.schemas?.whole) body = `${plan.schemas.whole}.parse(${body})`;
  if (plan.clearable) body = `(${clearingText("next")}${body})`;
  if (plan.replaceable) body = `${replacementText("next")} ?? ${body}`;
  const annotation = type ? `: ${type}` : "";
  const current = kind === "newest" ? "_current" : "current";
  const result = nullable ? annotation : "";
  const next = type && plan.schemas && !plan.schemas.whole ? `: Partial<${type}>` : annotation;
  return `(${current}${annotation}, next${next})${result} => ${body}`;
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
