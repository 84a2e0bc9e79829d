import type { Interpreter } from "../../evaluate/interpreter";
import { copyOf } from "../../evaluate/objects";
import { Transplant } from "../../evaluate/transplant";
import { DATA } from "../../evaluate/unknowns";
import type { Entry, ObjectValue, Value } from "../../evaluate/values";
import { and, type Guard, guardKey, implies, satisfiable } from "../../model/guard";
import type { StateSource } from "./incoming-state";

/** What a `Send` hands over where it is sent, with what is certain there taken as certain. */
export function payloadOf(run: Interpreter, payload: Value, sent: Guard): Value {
  const options = run.options(payload).filter(({ when }) => satisfiable(and(when, sent)));
  const [first] = options;
  if (!first || options.some(({ value }) => value.kind !== "object"))
    return options.length === 1 && first ? first.value : payload;
  const object = copyOf(run, payload);
  for (const [key, entries] of object.properties) {
    const possible = entries.filter(({ when }) => satisfiable(and(when, sent)));
    object.properties.set(
      key,
      possible.map((entry) => ({ ...entry, when: implies(sent, entry.when) || entry.when })),
    );
  }
  return object;
}

/** Equal for payloads of one `new Send` that give the same task. */
export function payloadKey(payload: Value, withConstants: boolean): string {
  if (payload.kind !== "object") return withConstants ? valueKey(payload) : "";
  const entryKey = ({ when, value }: Entry): string =>
    `${Math.min(guardKey(when), 2)}${withConstants ? valueKey(value) : ""}`;
  return JSON.stringify(
    [...payload.properties].map(([key, entries]) => [key, entries.map(entryKey)]),
  );
}

/** The payload as the receiving task sees it, which knows nothing of the step that sent it. */
export function receivedPayload(
  run: Interpreter,
  payload: Value,
  source: StateSource,
  withConstants: boolean,
): Value {
  // What held a value when it was sent still does, so that term can stay.
  const transplant = new Transplant(run, (term) =>
    term.holds === undefined ? undefined : { kind: "unknown", term, cause: DATA },
  );
  const received = transplant.value(payload);
  if (received.kind !== "object") return withConstants ? received : run.unknown();
  const object: ObjectValue = { ...received, properties: new Map() };
  for (const [key, entries] of received.properties) {
    const held = ({ when, value }: Entry): Entry => ({
      when,
      value: withConstants ? value : run.unknown(),
      source,
    });
    object.properties.set(key, entries.map(held));
  }
  return object;
}

const identities = new WeakMap<Value, number>();
let lastIdentity = 0;

function valueKey(value: Value): string {
  if (value.kind === "primitive") return `=${typeof value.value} ${String(value.value)}`;
  if (value.kind === "unknown" || value.kind === "lazy") return "?";
  if (!identities.has(value)) identities.set(value, ++lastIdentity);
  return `#${String(identities.get(value))}`;
}
