import { type Arms, type GraphPlan, type Payload, type Target, valuesOf } from "../plan";
import { type Code, comparedValue, returning, switchedField, test } from "./branching";
import { guarded, type Place } from "./updates";
import { camel, object, pascal, quote, table, type Writer } from "./writer";

export const END = "END";

/** A node's name as the graph's code spells it. */
export function nameOf({ writer, state }: Omit<Place, "name">, node: string): string {
  if (node === END || node === "START") return node;
  const names = (state as GraphPlan).nodes.map(({ name }) => name);
  const holder = `${pascal(state.name)}Step`;
  const declare = (text: string) => writer.declare(`${state.name}/names`, text);
  const prefix = `${state.name.toUpperCase()}_PREFIX`;
  return writer.spell("names", state.name, [
    () => quote(node),
    () => declare(`const ${node.toUpperCase()}_STEP = ${quote(node)};`),
    () => {
      const members = names.map((name) => `${pascal(name)} = ${quote(name)}`);
      return `${declare(`enum ${holder} ${table(members)}`)}.${pascal(node)}`;
    },
    () => {
      const members = names.map((name) => `${camel(name)}: ${quote(name)}`);
      return `${declare(`const ${holder} = ${table(members)} as const;`)}.${camel(node)}`;
    },
    node.startsWith(`${state.name}_`) &&
      (() => {
        declare(`const ${prefix} = ${quote(state.name)};`);
        return `\`\${${prefix}}${node.slice(state.name.length)}\``;
      }),
  ]);
}

/** A router's statements, and its path map if it has one. */
export function router(
  place: Place,
  arms: Arms<readonly Target[]>,
): { body: string[]; pathMap?: string } {
  const { writer } = place;
  const mapKind = writer.pick("targets", `${place.name} map`, ["list", "none", "names", "labels"]);
  const name = (node: string) => nameOf(place, node);
  const label = mapKind === "labels" ? (node: string) => quote(`to ${node}`) : name;
  const reached = [
    ...new Set([
      ...valuesOf(arms)
        .flat()
        .map(({ node }) => node),
      END,
    ]),
  ];
  const pathMap = {
    none: undefined,
    list: `[${reached.map(name).join(", ")}]`,
    names: object(reached.map((node) => `[${name(node)}]: ${name(node)}`)),
    labels: object(reached.map((node) => `${label(node)}: ${name(node)}`)),
  }[mapKind];
  const code = mapArms(arms, (list, arm) =>
    targets({ ...place, name: `${place.name} ${arm}` }, list, label),
  );
  const arePlain = valuesOf(arms).every((list) => list.every(({ when, send }) => !when && !send));
  const field = arePlain && valuesOf(code).every(({ before }) => !before) && switchedField(arms);
  const body = writer.spell("targets", `${place.name} table`, [
    () => returning(writer, place.name, code),
    typeof field === "string" && (() => [lookUp(place, field, code)]),
  ]);
  return { body, pathMap };
}

/** What a router returns or a `goto` holds. */
export function targets(
  place: Place,
  list: readonly Target[],
  label: (node: string) => string = (node) => nameOf(place, node),
): Code {
  const { writer, name } = place;
  if (list.length === 0) return { value: writer.pick("targets", name, [label(END), "[]"]) };
  const items = list.map((target, index) => ({
    ...item({ ...place, name: `${name} ${index}` }, target, label),
    when: target.when && test(writer, name, target.when),
  }));
  const literal = () => {
    const [only] = items;
    if (items.length === 1 && only!.whole && !only!.when) return only!.whole;
    const parts = items.map(({ when, part }) => (when ? `...(${when} ? [${part}] : [])` : part));
    return `[${parts.join(", ")}]`;
  };
  return writer.spell<Code>("targets", name, [
    () => ({ value: literal() }),
    () => ({ value: literal() }),
    () => ({
      before: [
        "const next: (string | Send)[] = [];",
        ...items.map(({ when, part, loop }) => guarded(when, loop ?? `next.push(${part});`)),
      ],
      value: "next",
    }),
  ]);
}

export function mapArms<T, U>(arms: Arms<T>, convert: (value: T, arm: number) => U): Arms<U> {
  const cases = arms.cases.map(({ when, value }, arm) => ({ when, value: convert(value, arm) }));
  return { cases, otherwise: convert(arms.otherwise, cases.length) };
}

/** A target by itself, as part of a list, and as a loop that pushes it. */
function item(
  place: Place,
  { node, send }: Target,
  label: (node: string) => string,
): { whole?: string; part: string; loop?: string } {
  if (!send) return { whole: label(node), part: label(node) };
  const sent = (topic: string) =>
    `new Send(${nameOf(place, node)}, ${payload(send.payload, topic)})`;
  if (send.count === "one") return { whole: sent('"one"'), part: sent('"one"') };
  if (send.count === "two" && isListed(place.writer, place.name)) {
    return { part: `${sent('"one"')}, ${sent('"two"')}` };
  }
  const lists = { two: '["one", "two"]', each: `listOf(${quote(place.name)})` };
  const list = send.count === "each-item" ? "state.items" : lists[send.count];
  const whole = place.writer.pick("targets", `${place.name} each`, [
    `${list}.map((item) => ${sent("item")})`,
    `${list}.flatMap((item) => [${sent("item")}])`,
    `Array.from(${list}, (item) => ${sent("item")})`,
  ]);
  const loop = place.writer.pick("targets", `${place.name} loop`, [
    `for (const item of ${list}) next.push(${sent("item")});`,
    `${list}.forEach((item) => next.push(${sent("item")}));`,
  ]);
  return { whole, part: `...${whole}`, loop };
}

function isListed(writer: Writer, place: string): boolean {
  return writer.pick("targets", `${place} two`, [true, false]);
}

function payload(kind: Payload, topic: string): string {
  return {
    topic: `{ topic: ${topic} }`,
    fast: `{ topic: ${topic}, mode: "fast" }`,
    state: "state",
    spread: `{ ...state, topic: ${topic} }`,
  }[kind];
}

function lookUp({ writer, state, name }: Place, field: string, arms: Arms<Code>): string {
  const rows = arms.cases.map(({ when, value }) => `${comparedValue(when)}: ${value.value}`);
  const routes = writer.declare(
    `${state.name}/nodes`,
    `const ${camel(`${name} routes`)}: Record<string, string | string[]> = ${table(rows)};`,
  );
  return `return ${routes}[state.${field}] ?? ${arms.otherwise.value};`;
}
