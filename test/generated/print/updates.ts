import type { FieldType, StatePlan, Write } from "../plan";
import { type Code, test } from "./branching";
import { block, camel, object, pascal, quote, type Writer } from "./writer";

/** One place in one graph's code. `name` is unique in the program. */
export interface Place {
  readonly writer: Writer;
  readonly state: StatePlan;
  readonly name: string;
}

interface Entry {
  readonly key: string;
  readonly value: string;
  readonly when?: string;
}

/** An object with the writes, after the keys of `base` if there is one. */
export function update(place: Place, writes: readonly Write[], base?: string): Code {
  const { writer, state, name } = place;
  const entries = entriesOf(place, writes);
  const type = `${pascal(state.name)}Update`;
  const spread = base ? [`...${base}`] : [];
  const literal = () => object([...spread, ...entries.map((entry) => member(place, entry))]);
  const unwritten = state.fields.find(
    (field) => field.name === "summary" && !writes.some((write) => write.field === field.name),
  );
  const canDrop = !base && unwritten !== undefined;
  const withExtra = () => object([...entries.map((it) => member(place, it)), 'summary: "draft"']);
  const isStatic = entries.every(({ when }) => !when);
  return writer.spell<Code>("update", name, [
    () => ({ value: base && entries.length === 0 ? base : literal() }),
    () => ({ value: literal() }),
    () => ({ before: [`const changes = ${literal()};`], value: "changes" }),
    () => ({
      before: [
        `const changes: ${type} = ${object(spread)};`,
        ...entries.map(({ key, value, when }) => guarded(when, `changes.${key} = ${value};`)),
      ],
      value: "changes",
    }),
    () => ({
      before: [
        `let changes: ${type} = ${object(spread)};`,
        ...entries.map(({ key, value, when }) =>
          guarded(when, `changes = { ...changes, ${key}: ${value} };`),
        ),
      ],
      value: "changes",
    }),
    () => {
      const parts = entries.map(({ key, value, when }) =>
        when ? `${when} ? { ${key}: ${value} } : {}` : `{ ${key}: ${value} }`,
      );
      return { value: `Object.assign(${["{}", ...(base ? [base] : []), ...parts].join(", ")})` };
    },
    () => {
      const copy = "function stamped<T extends object>(changes: T): T { return { ...changes }; }";
      return { value: `${writer.share(copy)}(${literal()})` };
    },
    !base &&
      isStatic &&
      (() => {
        const helper = `function ${camel(`${name} changes`)}() ${block([`return ${literal()};`])}`;
        return { value: `${writer.declare(`${state.name}/nodes`, helper)}()` };
      }),
    !base &&
      isStatic &&
      (() => ({ value: `Object.fromEntries(${tuples(place, writes)}) as ${type}` })),
    canDrop &&
      (() => ({
        before: [`const { summary: _dropped, ...changes } = ${withExtra()};`],
        value: "changes",
      })),
    canDrop &&
      (() => ({
        before: [`const changes: ${type} = ${withExtra()};`, "delete changes.summary;"],
        value: "changes",
      })),
  ]);
}

/** The members of an object literal with the writes. */
export function members(place: Place, writes: readonly Write[]): string[] {
  return entriesOf(place, writes).map((entry) => member(place, entry));
}

/** Unconditional writes as `[key, value]` pairs. */
export function tuples(place: Place, writes: readonly Write[]): string {
  const pairs = entriesOf(place, writes).map(({ key, value }) => `[${quote(key)}, ${value}]`);
  return `[${pairs.join(", ")}]`;
}

export function sampleValue(type: FieldType, word: string): string {
  const values = { string: quote(word), number: "1", flag: "true", messages: "[]" };
  return { ...values, list: `[${quote(word)}]`, record: `{ ${quote(word)}: 1 }` }[type];
}

export function guarded(when: string | undefined, statement: string): string {
  return when ? `if (${when}) ${statement}` : statement;
}

function entriesOf(place: Place, writes: readonly Write[]): Entry[] {
  return writes.map((write) => ({
    key: write.field,
    value: writtenValue(place, write),
    when: write.when && test(place.writer, place.name, write.when),
  }));
}

function writtenValue({ state, name }: Place, { field, value }: Write): string {
  const { type } = state.fields.find((declared) => declared.name === field)!;
  const sample = sampleValue(type, name.split(" ")[0]!);
  if (value === "opaque") return `oneOf(${quote(name)}, "left", "right", "other")`;
  if (value === "overwrite") return `new Overwrite(${sample})`;
  return value === "plain" ? sample : value === "undefined" ? value : quote(value);
}

function member({ writer, name }: Place, { key, value, when }: Entry): string {
  const pair = `${writer.spell("update", `${name} ${key}`, [
    ...Array.from({ length: 5 }, () => () => key),
    () => `[${writer.share(`const ${key.toUpperCase()}_KEY = ${quote(key)};`)}]`,
  ])}: ${value}`;
  if (!when) return pair;
  return writer.pick("update", `${name} ${key} when`, [
    `...(${when} ? { ${pair} } : {})`,
    `...(${when} && { ${pair} })`,
  ]);
}
