import ts from "typescript";
import type { Field } from "../../model/field";
import { supports } from "../../model/version";
import { code } from "../../rules/wording";
import { findCollisions } from "../../schedule/collisions";
import { anyTwoWrites } from "../../schedule/contests";
import { returnOnlyAdditions, returnOnlyChanges } from "../causes/changed-keys";
import { isOneOf } from "../current-value";
import { insertStatementBefore } from "../edit/lists";
import { need, needKind, type Patch } from "../edit/patch";
import { holds, isBinary } from "../edit/syntax";
import { targetOf } from "../reducers/add-reducer";
import { writeOnlyChildAddition } from "../reducers/child-result";
import { writeOnlyAddition } from "../reducers/delta";
import {
  clearingText,
  isTypedForOverwrite,
  overwrite,
  replacementText,
  replaceWithout,
} from "../reducers/overwrite";
import { addsItems, usesFor, type Writer, writersOf, writtenValue } from "../reducers/writers";
import { type Draft, type Problem, type Remedy } from "../remedy";

/** For `duplicated-append`. */
export function feedbackRemedies(problem: Problem, field: Field): Remedy[] {
  const writes = problem.finding.writes ?? [];
  const [first] = writes;
  if (!first || first.write.carrier) {
    return [returnOnlyChanges(writes, problem), returnOnlyAdditions(writes, field, problem)];
  }
  const kind = field.channel.reducer?.kind;
  const shorten: Draft = (patch) => {
    const accumulation = kind === "sum" ? "number" : kind === "concat" ? "string" : "list";
    const uses = writes.flatMap((made) => usesFor(patch, made));
    patch.certain = !first.write.value.unchanged;
    const value = need(writtenValue(patch, first));
    need(
      writeOnlyAddition(value, { patch, kind: accumulation, uses, subtracts: true }) ||
        writeOnlyChildAddition(patch, value, field, kind ?? "append"),
    );
    return `Write only what is added to ${code(field.name)}`;
  };
  const replace: Draft = (patch) => {
    // An `Overwrite` discards the other writes of its step, and a second one throws.
    const colliding = findCollisions(problem.graph, [anyTwoWrites(field.name)]);
    need(!colliding.some((it) => it.writes.some(({ write }) => write === first.write)));
    // A write that takes the current value off again is an addition already.
    const value = need(writtenValue(patch, first));
    const uses = usesFor(patch, first);
    need(!isBinary(value, ts.SyntaxKind.MinusToken) || !isOneOf(uses, value.right));
    overwriteWith(patch, problem, field);
    return `Replace ${code(field.name)} with \`Overwrite\`, so that the write is not added to it`;
  };
  return [[...returnOnlyChanges(writes, problem), shorten], [replace]];
}

/** For `ineffective-reset`. */
export function resetRemedies(problem: Problem, field: Field): Remedy[] {
  const reset: Draft = (patch) => {
    overwriteWith(patch, problem, field);
    return `Clear ${code(field.name)} with \`new Overwrite([])\``;
  };
  const { finding, graph, context } = problem;
  const byEmptyList: Draft = (patch) => {
    const { sharers } = need(targetOf(field, graph, context));
    const isReset = ({ writes }: Writer): boolean =>
      writes.some(({ write }) => write === finding.writes?.[0]?.write);
    need(writersOf(patch, sharers, context).every((it) => isReset(it) || addsItems(it)));
    takeFirst(patch, field, (next) => [clearingText(next), `if (${next}?.length === 0) return []`]);
    return `Make the reducer of ${code(field.name)} take \`[]\` as a reset`;
  };
  const byWrapper: Draft = (patch) => {
    // In a field that is still empty, the wrapper would be stored as it is.
    need(!supports(graph.version, "overwrite") && field.initial.kind === "default");
    takeFirst(patch, field, (next) => {
      const replacement = replacementText(next);
      return [`${replacement} ?? `, `if (${replacement}) return ${replacement}`];
    });
    replaceWithout(patch, need(writtenValue(patch, need(finding.writes?.[0]))));
    return `Clear ${code(field.name)} with \`{ replaceWith: [] }\`, and make its reducer take that`;
  };
  return [[reset, byEmptyList, byWrapper]];
}

/** Makes the field's reducer start with a test, given for an expression and as a statement. */
function takeFirst(
  patch: Patch,
  field: Field,
  test: (next: string) => [prefix: string, statement: string],
): void {
  const span = need(field.channel.reducer?.span);
  // A reducer that has a name can serve other fields.
  need(holds(patch.nodeAt(need(field.declaration).value), span));
  const { parameters, body } = patch.functionAt(span);
  const [prefix, statement] = test(needKind(parameters[1]?.name, ts.isIdentifier).text);
  if ([prefix, statement].some((text) => body.getText().includes(text))) return;
  if (ts.isBlock(body)) return insertStatementBefore(patch, need(body.statements[0]), statement);
  const isOperand = ts.isLeftHandSideExpression(body);
  patch.wrap(body, prefix + (isOperand ? "" : "("), isOperand ? "" : ")");
}

function overwriteWith(patch: Patch, { finding, graph }: Problem, field: Field): void {
  need(supports(graph.version, "overwrite") && field.channel.reducer !== undefined);
  overwrite(
    patch,
    need(writtenValue(patch, need(finding.writes?.[0]))),
    isTypedForOverwrite(patch, field),
  );
}
