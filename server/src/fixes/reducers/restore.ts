import ts from "typescript";
import { argumentsOf } from "../../evaluate/syntax";
import type { DeadField, Field, LostReducer } from "../../model/field";
import { code } from "../../rules/wording";
import { imported } from "../edit/imports";
import { fittingObjectText, objectText } from "../edit/layout";
import { need, needKind, type Patch } from "../edit/patch";
import { exportedName, isNew, resolved } from "../edit/scope";
import { bare, isTypeScript, propertyValue } from "../edit/syntax";
import type { Problem, Remedy } from "../remedy";
import { movedDefault } from "./attach-zod";
import { LOOSE_TYPES } from "./catalogue";
import {
  attachAgain,
  keepObjectCallOffReducers,
  moveToAgentSchema,
  nestUnderFn,
  reorderCalls,
  replaceMessages,
  useLibraryRegistry,
  useReducedValue,
} from "./restore-zod";
import { defaultCall } from "./zod-syntax";

/** A field whose reducer is not in effect. */
export interface Loss {
  readonly field: Field | DeadField;
  readonly lost: LostReducer;
  readonly problem: Problem;
}

/** Each makes its edits and returns the clause of the title that says how. */
const REPAIRS: Record<LostReducer["cause"], (patch: Patch, loss: Loss) => string> = {
  "later-call": reorderCalls,
  "object-call": keepObjectCallOffReducers,
  "wrong-registry": useLibraryRegistry,
  "bare-function": nestUnderFn,
  "state-schema": useReducedValue,
  "agent-schema": moveToAgentSchema,
  "annotation-argument": passAsOption,
  "legacy-instance": useOptionsObject,
  "not-a-channel": wrapInAnnotation,
  replaced: removeLaterKey,
};

export function restoreReducer(problem: Problem, field: Field | DeadField): Remedy {
  const lost = field.lostReducer;
  if (!lost) return [];
  return [
    (patch) => {
      const how = REPAIRS[lost.cause](patch, { field, lost, problem });
      return `Put the reducer of ${code(field.name)} back in effect: ${how}`;
    },
  ];
}

function passAsOption(patch: Patch, { lost }: Loss): string {
  patch.wrap(need(argumentsOf(patch.nodeAt(lost.at))[0]), "{ reducer: ", " }");
  return "pass it as `{ reducer }`";
}

function useOptionsObject(patch: Patch, { lost, field }: Loss): string {
  const instance = bare(patch.nodeAt(lost.at));
  const [first, second] = argumentsOf(instance);
  if (first && ts.isObjectLiteralExpression(first)) {
    patch.replaceRange(instance, instance.getStart(), first.getStart(), "");
    patch.replaceRange(instance, first.end, instance.end, "");
  } else if (first) {
    const initial = second ? [`default: ${second.getText()}`] : [];
    patch.replace(instance, objectText(instance, [`reducer: ${first.getText()}`, ...initial]));
  } else {
    need(lost.reducer.kind === "messages");
    const reducer = `reducer: ${imported(patch, instance, "messagesStateReducer")}`;
    const options = objectText(instance, [reducer, "default: () => []"]);
    replaceMessages(patch, instance, field.name, options);
  }
  return "give `channels` an options object";
}

function wrapInAnnotation(patch: Patch, { lost, field }: Loss): string {
  const node = bare(patch.nodeAt(lost.at));
  const annotation = imported(patch, node, "Annotation");
  const options = isNew(node, "ReducedValue") ? need(argumentsOf(node)[1]) : node;
  const reducer = resolved(need(propertyValue(resolved(options), "reducer", "value")));
  const declared = ts.isFunctionLike(reducer) ? reducer.parameters[0]?.type?.getText() : undefined;
  const isInferred = !ts.isFunctionLike(reducer) && exportedName(reducer) !== undefined;
  const kind = "type" in field ? field.type.kind : "other";
  const type = isTypeScript(node) && !isInferred ? `<${declared ?? LOOSE_TYPES[kind]}>` : "";
  if (options === node) patch.wrap(node, `${annotation}${type}(`, ")");
  else {
    const initial = defaultCall(resolved(need(argumentsOf(node)[0])))?.arguments[0];
    const properties = [
      `reducer: ${need(propertyValue(options, "reducer")).getText()}`,
      ...(initial ? [movedDefault(initial, undefined)] : []),
    ];
    patch.replace(node, `${annotation}${type}(${fittingObjectText(node, properties, 0)})`);
  }
  return "declare it with `Annotation`";
}

function removeLaterKey(patch: Patch, { lost }: Loss): string {
  const key = patch.nodeAt(lost.at);
  const property = ts.isObjectLiteralElementLike(key) ? key : key.parent;
  needKind(property.parent, ts.isObjectLiteralExpression);
  // A schema that is given again can have checks of its own.
  const value = ts.isPropertyAssignment(property) && property.initializer;
  if (value && patch.attempt(() => attachAgain(patch, lost, value, true))) {
    return "attach it to the key that replaces it";
  }
  patch.removedItems.add(property);
  return "remove the key that replaces it";
}
