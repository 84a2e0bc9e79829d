import { asLeft } from "../../evaluate/in-place";
import { copyOf } from "../../evaluate/objects";
import { equality } from "../../evaluate/operators";
import { Transplant } from "../../evaluate/transplant";
import { DATA, newTerm } from "../../evaluate/unknowns";
import {
  type Entry,
  type ObjectValue,
  type Symbolic,
  UNDEFINED,
  type Value,
} from "../../evaluate/values";
import { START } from "../../model/graph";
import {
  and,
  atomsOf,
  compatible,
  type Guard,
  guardKey,
  implies,
  substitute,
  tested,
} from "../../model/guard";
import { memo } from "../../model/memo";
import type { Task } from "../../model/task";
import type { Term } from "../../model/term";
import type { NodePlan } from "../build/blueprint";
import type { Send } from "../control";
import type { GraphReader } from "./graph-reader";
import { StateSource } from "./incoming-state";
import { TaskRecord } from "./task-record";

/** Tasks of one `new Send` that are told apart by what is known of their payloads. */
const DISTINCT_PAYLOADS = 12;

/** The tasks that a graph's `Send`s start, each evaluated with its payload. */
export class SentTasks {
  private readonly tasksOf = memo((_site: unknown) => new Map<string, Task>());
  private readonly identities = new Map<Value, number>();
  private readonly relayed = memo((term: Term) => newTerm({ ...term, isRelayed: true }));
  private changedFields: ReadonlySet<string> | undefined;

  constructor(private readonly reader: GraphReader) {}

  taskFor(node: string, plans: readonly NodePlan[], send: Send, sent: Guard, sender: string): Task {
    const known = this.tasksOf(send.node);
    const payload = this.payloadWhere(send.payload, sent);
    // Nothing runs beside `START`, so what it sends is still the state in the next step.
    const isFresh = sender === START;
    const exactKey = `${node} ${String(isFresh)} ${guardKey(sent)} ${this.keyOf(payload, true)}`;
    const isExact = known.has(exactKey) || known.size < DISTINCT_PAYLOADS;
    const key = isExact ? exactKey : `${node} ${this.keyOf(payload, false)}`;
    const same = known.get(key);
    if (same) return same;
    const record = new TaskRecord(this.reader, node, plans, (receiver) => {
      const received = this.receive(payload, isExact && sent, isExact && isFresh);
      return received.kind === "object" ? receiver.watched(received) : received;
    });
    known.set(key, record.task);
    this.reader.records.push(record);
    record.runNode();
    return record.task;
  }

  /** The payload with what is certain where it is sent taken as certain. */
  private payloadWhere(payload: Value, sent: Guard): Value {
    const { run } = this.reader;
    const options = run.options(payload).filter(({ when }) => compatible(when, sent));
    const [first, second] = options;
    if (options.some(({ value }) => value.kind !== "object"))
      return first && !second ? first.value : payload;
    const object = copyOf(run, payload);
    // A field of the state that is known not to be `undefined` holds a value.
    const isThere = ({ when, value, source }: Entry): boolean =>
      implies(sent, when) ||
      (source?.total === true && !compatible(sent, equality(run, value, UNDEFINED)));
    for (const [key, entries] of object.properties) {
      const possible = entries.filter(({ when }) => compatible(when, sent));
      object.properties.set(
        key,
        possible.map((entry) => ({
          ...entry,
          when: isThere(entry) || this.whenSent(entry),
          value: asLeft(run, entry.value, sent),
        })),
      );
    }
    return object;
  }

  /** A key that comes from the sender's own payload tells of the state when that one was sent. */
  private whenSent({ when, source }: Entry): Guard {
    if (!(source instanceof StateSource) || source.total) return when;
    return substitute(when, ({ term }) =>
      term.holds === undefined || term.isRelayed ? undefined : tested(this.relayed(term)),
    );
  }

  /**
   * The payload as the receiving task sees it. The task runs only on values for which it was
   * `sent`; with `false`, nothing is kept but the keys.
   */
  private receive(payload: Value, sent: Guard, isFresh: boolean): Value {
    const { run, reading } = this.reader;
    const transplant = new Transplant(
      run,
      (term) =>
        (isFresh && term.scope === "state") || this.outlastsStep(term)
          ? { kind: "unknown", term, cause: DATA }
          : undefined,
      sent !== false,
    );
    const received = transplant.value(payload);
    if (sent !== false) run.path = and(run.path, transplant.knowledge(sent));
    if (received.kind !== "object") return sent === false ? run.unknown() : received;
    const source = new StateSource(reading, false);
    const object: ObjectValue = { ...received, properties: new Map() };
    for (const [key, entries] of received.properties) {
      object.properties.set(
        key,
        entries.map(({ when, value }) => ({
          when,
          value: sent === false ? run.unknown() : value,
          source,
        })),
      );
    }
    return object;
  }

  /** The search remembers what held a value when it was sent, and a field that no node changes is the same. */
  private outlastsStep({ holds, scope, fields }: Symbolic): boolean {
    const changed = (this.changedFields ??= this.findChangedFields());
    return (
      holds !== undefined || (scope === "state" && !fields.some((field) => changed.has(field)))
    );
  }

  private findChangedFields(): Set<string> {
    const { records, state } = this.reader;
    const changes = records.flatMap(({ updates, activity }) =>
      updates.filter(
        ({ key, entry: { value } }) =>
          value.kind !== "unknown" ||
          value.term !== state.valueOf(key)?.term ||
          activity.changes.has(value.term) ||
          !this.reader.keepsNewest(key),
      ),
    );
    return new Set(changes.map(({ key }) => key));
  }

  /** Equal for payloads of one `new Send` that give the same task. */
  private keyOf(payload: Value, withValues: boolean): string {
    if (payload.kind !== "object") return withValues ? this.valueKey(payload) : "";
    const entryKey = ({ when, value }: Entry): string =>
      `${String(when === true)} ${String(atomsOf(when).some(({ term }) => term.isRelayed))} ${withValues ? this.valueKey(value) : ""}`;
    return JSON.stringify(
      [...payload.properties].map(([key, entries]) => [key, entries.map(entryKey)]),
    );
  }

  private valueKey(value: Value): string {
    if (value.kind === "primitive") return `${typeof value.value} ${String(value.value)}`;
    if (value.kind === "unknown") return value.term.scope === "state" ? value.term.text : "?";
    if (value.kind === "lazy") return "?";
    if (!this.identities.has(value)) this.identities.set(value, this.identities.size);
    return `#${String(this.identities.get(value))}`;
  }
}
