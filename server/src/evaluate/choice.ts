import { and, type Guard, not, or } from "../model/guard";
import { type Option, primitive, UNDEFINED, type Value } from "./values";

const TRUE = primitive(true);
const FALSE = primitive(false);

/** One value from options that exclude each other. Equal ones are merged. */
export function choose(options: readonly Option[]): Value {
  if (options.length === 1) return options[0]?.value ?? UNDEFINED;
  const merged = new Map<unknown, Option>();
  const add = (when: Guard, value: Value): void => {
    if (when === false) return;
    if (value.kind === "choice") {
      // The path may test its outline, which says nothing of its own conditions.
      if (value.outline && value.outline !== value) return add(when, value.outline);
      for (const option of value.options) add(and(when, option.when), option.value);
      return;
    }
    const identity = identityOf(value);
    const same = merged.get(identity);
    merged.set(identity, same ? { when: or(same.when, when), value: same.value } : { when, value });
  };
  for (const { when, value } of options) add(when, value);
  const distinct = [...merged.values()];
  return distinct.length > 1
    ? { kind: "choice", options: distinct }
    : choose(distinct.length ? distinct : [{ when: true, value: UNDEFINED }]);
}

export function either(condition: Guard, ifTrue: Value, ifFalse: Value): Value {
  if (typeof condition === "boolean") return condition ? ifTrue : ifFalse;
  return choose([
    { when: condition, value: ifTrue },
    { when: not(condition), value: ifFalse },
  ]);
}

/** The first option that holds, else `otherwise`. The options may overlap. */
export function firstOf(options: readonly Option[], otherwise: Value): Value {
  const exclusive: Option[] = [];
  let none: Guard = true;
  for (const { when, value } of options) {
    exclusive.push({ when: and(none, when), value });
    none = and(none, not(when));
    if (none === false) break;
  }
  return choose([...exclusive, { when: none, value: otherwise }]);
}

export function booleanOf(guard: Guard): Value {
  return either(guard, TRUE, FALSE);
}

/** Equal for values that are certainly the same. */
export function identityOf(value: Value): unknown {
  if (value.kind === "primitive") return value.value;
  return value.kind === "unknown" ? value.term : value;
}

/** A call that was put off is taken to return, so its last option also covers where it throws. */
export function coverAll(value: Value, returns: Guard): Value {
  if (value.kind !== "choice") return value;
  const last = value.options.length - 1;
  return choose(
    value.options.map((option, index) => ({
      value: option.value,
      when: index === last ? or(option.when, not(returns)) : and(option.when, returns),
    })),
  );
}
