import { callValue } from "../../evaluate/calls";
import { choose, either } from "../../evaluate/choice";
import { ownValue, presence, putEntry } from "../../evaluate/objects";
import { type ObjectValue, type Single, UNDEFINED, type Value } from "../../evaluate/values";
import type { Reducer } from "../../model/field";
import { and, not } from "../../model/guard";
import { isAtLeast } from "../../model/version";
import { withinSchema } from "../state/zod-parsing";
import { isFleeting } from "./incoming-state";
import type { TaskRecord, Update } from "./task-record";

/** The reducers whose result shows what was written. */
const TELLING: ReadonlySet<Reducer["kind"] | undefined> = new Set(["append", "merge", "combine"]);

/** A router sees the state at the start of the step, with its own task's writes applied. */
export function stateAfter(record: TaskRecord): ObjectValue {
  const { run, state, plan } = record.reader;
  const view = state.view(undefined);
  for (const update of record.updates) {
    const { key, when, through } = update;
    const old = view.properties.get(key);
    const channel = record.reader.channelOf(key);
    if (!old || !channel || through === "error-handler") continue;
    if (isFleeting(channel) && isAtLeast(plan.context.version, [0, 3, 0])) {
      // The library applies the write and then clears it, so the old value is gone too.
      const left = old.map((entry) => ({
        ...entry,
        when: and(entry.when, not(when)),
        value: either(when, UNDEFINED, entry.value),
      }));
      view.properties.set(key, left);
      continue;
    }
    const value = valueAfter(record, update, () => ownValue(run, old));
    putEntry(view, key, { when: run.must(when) || when, value, source: state.source });
  }
  // One value for each key, without the ways on which the node throws, so that all reads agree.
  for (const [key, entries] of view.properties) {
    if (entries.length < 2) continue;
    const own = ownValue(run, entries);
    const value =
      own.kind === "choice" ? choose(own.options.filter(({ when }) => run.can(when))) : own;
    view.properties.set(key, [{ when: presence(entries), value, source: state.source }]);
  }
  return view;
}

function valueAfter({ reader }: TaskRecord, update: Update, old: () => Value): Value {
  const { run, state, fields } = reader;
  const { key, entry, node, twice } = update;
  const before = state.valueOf(key);
  const reducer = fields.get(key)?.spec.reducer?.value;
  const replaces = reader.keepsNewest(key);
  if (!before || (replaces && !reducer)) return withinSchema(run, entry.value);
  const unknown = { ...run.unknown(undefined, before.shape, before.term.text), parts: [before] };
  const channel = reader.channelOf(key);
  const isTelling = TELLING.has(channel?.reducer?.kind) && twice === false;
  if (!reducer || channel?.class === "DeltaChannel" || !(replaces || isTelling))
    return replaces ? entry.value : unknown;
  const reduce = (written: Single): Value => {
    // A keep-newest reducer often keeps the old value for a blank one.
    if (replaces ? !isBlank(written) : !isPlainData(written)) return replaces ? written : unknown;
    return callValue(reducer, { run, node, args: [old(), written] });
  };
  return run.lazy(() => run.each(withinSchema(run, entry.value), reduce));
}

function isBlank(value: Single): boolean {
  return value.kind === "list"
    ? value.items.length === 0
    : value.kind === "primitive" && !value.value;
}

function isPlainData(value: Single): boolean {
  if (value.kind === "object") return !value.properties.has("__overwrite__");
  return value.kind === "list" || value.kind === "primitive";
}
