import ts from "typescript";
import { argumentsOf } from "../../evaluate/syntax";
import type { Field } from "../../model/field";
import { code } from "../../rules/wording";
import { imported } from "../edit/imports";
import { appendItem, setProperty } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { isNew } from "../edit/scope";
import { bare, descendants, propertyValue } from "../edit/syntax";
import type { Draft, Problem } from "../remedy";
import { targetOf } from "./add-reducer";
import { ownDefinition, typeArgumentsFor, unwrapUntracked } from "./attach";

/** Lets an ephemeral or untracked field take a second write, with its persistence as it is. */
export function dropGuard({ graph, context }: Problem, field: Field): Draft {
  return (patch) => {
    const target = need(targetOf(field, graph, context));
    const definition = needKind(
      bare(patch.nodeAt(target.declaration.definition)),
      ts.isNewExpression,
    );
    const [first, second] = argumentsOf(definition);
    if (field.channel.class === "EphemeralValue") {
      if (first) patch.replace(first, "false");
      else appendItem(patch, definition, "false");
    } else if (isNew(definition, "UntrackedValue")) {
      // The options come second, after a schema that can be left out.
      unguard(patch, definition, second, first ? "" : "undefined, ");
    } else {
      unguard(patch, definition, first, "");
    }
    patch.doubtful = true;
    patch.certain = true;
    return `Set \`guard: false\` on ${code(field.name)}, which keeps the newest write and drops the others`;
  };
}

function unguard(
  patch: Patch,
  definition: ts.Node,
  options: ts.Node | undefined,
  lead: string,
): void {
  if (!options) appendItem(patch, definition, `${lead}{ guard: false }`);
  else if (ts.isObjectLiteralExpression(options)) setProperty(patch, options, "guard", "false");
  else patch.wrap(options, "{ ...", ", guard: false }");
}

/** Turns an ephemeral or untracked field into an ordinary one. */
export function makeOrdinary({ graph, context }: Problem, field: Field): Draft {
  return (patch) => {
    const target = need(targetOf(field, graph, context));
    const node = ownDefinition(patch, target);
    const isUntracked = field.channel.class === "UntrackedValue";
    if (target.declaration.style === "state-schema") {
      unwrapUntracked(patch, target, "", "");
    } else {
      need(target.declaration.style === "annotation" && field.channel.class !== "Topic");
      const options = descendants(node, ts.isObjectLiteralExpression)[0];
      need(!propertyValue(options, "initialValueFactory"));
      patch.replace(
        node,
        imported(patch, node, "Annotation") + typeArgumentsFor(patch, target, node),
      );
    }
    // A client or a secret is left out of checkpoints for a reason, and is better fetched again.
    patch.doubtful ||=
      isUntracked &&
      (mayBeUnstorable(field) || /key|token|secret|password|credential|auth/i.test(field.name));
    const effect = isUntracked
      ? "so that it is stored and survives a resume"
      : "so that it keeps its value until the next write";
    return `Make ${code(field.name)} an ordinary checkpointed field, ${effect}`;
  };
}

function mayBeUnstorable({ type }: Field): boolean {
  return type.kind === "other" || type.fragile !== undefined;
}
