import { allOf, anyOf, type Guard, not, tested } from "../../model/guard";
import { weakMemo } from "../../model/memo";
import type { Symbolic } from "../values";

type Side = "startsWith" | "endsWith";

/** Affixes of one text that are compared with each other. More would make conditions intricate. */
const COMPARED_AFFIXES = 8;

const askedOf = weakMemo((_text: Symbolic): Record<Side, Map<string, Guard>> => ({
  startsWith: new Map(),
  endsWith: new Map(),
}));

/**
 * When the text has this prefix or suffix, in agreement with those that it was tested for before.
 * `result` is the term of the call.
 */
export function hasAffix(text: Symbolic, side: Side, affix: string, result: Symbolic): Guard {
  const asked = askedOf(text)[side];
  const known = asked.get(affix);
  if (known !== undefined) return known;
  const needed = [tested(result)];
  const sufficient: Guard[] = [];
  for (const [other, holds] of [...asked].slice(0, COMPARED_AFFIXES)) {
    if (other[side](affix)) sufficient.push(holds);
    else needed.push(affix[side](other) ? holds : not(holds));
  }
  const guard = anyOf([allOf(needed), ...sufficient]);
  asked.set(affix, guard);
  return guard;
}
