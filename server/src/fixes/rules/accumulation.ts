import type { Field } from "../../model/field";
import { supports } from "../../model/version";
import { code } from "../../rules/wording";
import { returnOnlyAdditions, returnOnlyChanges } from "../causes/changed-keys";
import { need, type Patch } from "../edit/patch";
import { writeOnlyAddition } from "../reducers/delta";
import { isTypedForOverwrite, overwrite } from "../reducers/overwrite";
import { usesFor, writtenValue } from "../reducers/writers";
import { doubtful, type Draft, type Problem, type Remedy } from "../remedy";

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
    need(writeOnlyAddition(patch, need(writtenValue(patch, first)), accumulation, uses));
    patch.certain = !first.write.value.unchanged;
    return `Write only what is added to ${code(field.name)}`;
  };
  const replace: Draft = (patch) => {
    overwriteWith(patch, problem, field);
    return `Replace ${code(field.name)} with \`Overwrite\`, which discards other writes of the same step`;
  };
  return [[...returnOnlyChanges(writes, problem), shorten], [doubtful(replace)]];
}

/** For `ineffective-reset`. */
export function resetRemedies(problem: Problem, field: Field): Remedy[] {
  const reset: Draft = (patch) => {
    overwriteWith(patch, problem, field);
    return `Clear ${code(field.name)} with \`new Overwrite([])\``;
  };
  return [[reset]];
}

function overwriteWith(patch: Patch, { finding, graph }: Problem, field: Field): void {
  need(supports(graph.version, "overwrite") && field.channel.reducer !== undefined);
  overwrite(
    patch,
    need(writtenValue(patch, need(finding.writes?.[0]))),
    isTypedForOverwrite(patch, field),
  );
}
