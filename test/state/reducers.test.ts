import { describe, expect, test } from "vitest";
import { workspaceOf } from "../support/workspace";

function reducerOf(type, source) {
  const [graph] = workspaceOf(`
    import { addMessages, Annotation, START, StateGraph } from "@langchain/langgraph";
    import { merge } from "lodash";
    const State = Annotation.Root({ x: Annotation<${type}>({ reducer: ${source} }) });
    new StateGraph(State).addNode("n", () => ({})).addEdge(START, "n").compile();`).graphs;
  return graph.fields[0].channel.reducer;
}

const LIST = "{ id: string }[]";
const RECORD = "Record<string, number>";

describe("the kind of a reducer", () => {
  test.each([
    ["append", LIST, "(a, b) => a.concat(b)"],
    ["append", LIST, "(a = [], b = []) => [...a, ...b]"],
    ["append", LIST, "(a, b) => [...b, ...a]"],
    ["append", LIST, "(a, b) => [...a, b]"],
    ["append", LIST, "(a, b) => Array.isArray(b) ? [...a, ...b] : [...a, b]"],
    ["append", LIST, "(a, b) => [a, b].flat()"],
    ["append", LIST, "(a, b) => [...a, ...b].slice(-20)"],
    ["append", LIST, "(a, b) => [...a, ...b].sort((x, y) => x.at - y.at)"],
    ["append", LIST, "(a, b) => b === null ? [] : a.concat(b)"],
    ["append", LIST, "(a, b) => b.length === 0 ? [] : a.concat(b)"],
    ["append", LIST, '(a, b) => b.type === "override" ? b.value : a.concat(b)'],
    ["append", LIST, "(a, b) => { for (const item of b) a.push(item); return a; }"],
    ["append", "any", "(a, b) => a.concat(b)"],
    ["union", LIST, "(a, b) => [...new Set([...a, ...b])]"],
    ["union", LIST, "(a, b) => a.concat(b.filter((item) => !a.includes(item)))"],
    ["union", LIST, "(a, b) => [...a, ...b.filter((item) => !a.some(({ id }) => id === item.id))]"],
    ["union", LIST, "(a, b) => [...new Map([...a, ...b].map((item) => [item.id, item])).values()]"],
    ["union", LIST, "(a, b) => [...a, ...b].filter((item, at, all) => all.indexOf(item) === at)"],
    [
      "union",
      LIST,
      `(a, b) => {
        const all = [...a];
        for (const item of b) {
          const at = all.findIndex(({ id }) => id === item.id);
          if (at >= 0) all[at] = item;
          else all.push(item);
        }
        return all;
      }`,
    ],
    [
      "union",
      LIST,
      "(a, b) => { const m = new Map(); for (const x of [...a, ...b]) m.set(x.id, x); return [...m.values()]; }",
    ],
    [
      "union",
      LIST,
      "(a, b) => { const seen = new Set(); return [...a, ...b].filter((x) => !seen.has(x.id) && seen.add(x.id)); }",
    ],
    [
      "union",
      LIST,
      "(a, b) => { const ids = new Set(a.map((x) => x.id)); return [...a, ...b.filter((x) => !ids.has(x.id))]; }",
    ],
    [
      "union",
      LIST,
      "(a, b) => Object.values(Object.fromEntries([...a, ...b].map((x) => [x.id, x])))",
    ],
    [
      "union",
      LIST,
      "(a, b) => { const by = {}; for (const x of [...a, ...b]) by[x.id] = x; return Object.values(by); }",
    ],
    ["messages", LIST, "addMessages"],
    ["messages", LIST, "(a, b) => addMessages(a, b)"],
    ["messages", LIST, "(a, b) => addMessages(a, b).slice(-10)"],
    ["newest", LIST, "(_, b) => b"],
    ["newest", LIST, "(a, b) => b?.length ? b : a"],
    ["newest", LIST, "(_, b) => [...b]"],
    ["newest", RECORD, "(a, b) => b ?? a"],
    ["newest", RECORD, "(_, b) => ({ ...b })"],
    ["newest", "string", "(a, b) => b || a"],
    ["newest", "number", "(a, b) => b !== undefined ? b : a"],
    ["newest", "boolean", "(a, b) => b ?? a"],
    ["newest", "Date", "(a, b) => b ?? a"],
    ["merge", RECORD, "(a, b) => ({ ...a, ...b })"],
    ["merge", RECORD, "(a, b) => Object.assign({}, a, b)"],
    ["merge", RECORD, "(a, b) => b === null ? {} : { ...a, ...b }"],
    ["merge", "Map<string, number>", "(a, b) => new Map([...a, ...b])"],
    ["union", "Set<string>", "(a, b) => new Set([...a, ...b])"],
    ["sum", "number", "(a, b) => a + b"],
    ["sum", "number", "(a, b) => (a ?? 0) + (b ?? 0)"],
    ["sum", "any", "(a, b) => a + b"],
    ["concat", "string", "(a, b) => a + b"],
    ["concat", "string", "(a, b) => a ? `${a}\\n${b}` : b"],
    ["concat", "string", '(a, b) => [a, b].filter(Boolean).join(" ")'],
    ["combine", "number", "(a, b) => Math.max(a, b)"],
    ["combine", "number", "Math.min"],
    ["combine", "boolean", "(a, b) => a || b"],
    ["combine", "boolean", "(a, b) => a && b"],
    ["other", "number", "(a) => a + 1"],
    ["other", "number", "(a, b) => a * b"],
    ["other", "string", "(a, b) => a ?? b"],
    ["other", "string", '(a, b) => "a label"'],
    ["other", RECORD, "(a, b) => ({ input: a.input + b.input })"],
    ["sum", "{ input: number }", "(a, b) => ({ input: a.input + b.input })"],
    ["append", "{ seen: string[] }", "(a, b) => ({ seen: a.seen.concat(b.seen) })"],
    ["merge", "{ input: number; seen: string[] }", "(a, b) => ({ ...a, ...b })"],
    ["merge", RECORD, "(a, b) => merge({}, a, b)"],
    ["other", LIST, '(a, b) => b[0].id === "restart" ? b : a.concat(b)'],
  ])("is %s for %s with %s", (kind, type, source) => {
    expect(reducerOf(type, source).kind).toBe(kind);
  });
});

test.each([
  [true, "(a, b) => a.concat(b)"],
  [true, "(a, b) => [...new Set([...a, ...b])]"],
  [false, "(a, b) => b.length === 0 ? [] : a.concat(b)"],
  [false, "(a, b) => b.length > 0 ? [...a, ...b] : b"],
])("that `[]` changes nothing is %s for %s", (expected, source) => {
  expect(reducerOf(LIST, source).ignoresEmpty).toBe(expected);
});

test.each([
  [1, LIST, "(a, b) => { a.push(...b); return a; }"],
  [1, LIST, "(a, b) => { const all = a ?? []; all.push(...b); return all; }"],
  [1, RECORD, "(a, b) => Object.assign(a, b)"],
  [1, RECORD, "(a, b) => { for (const key in b) a[key] = b[key]; return a; }"],
  [1, "Set<string>", "(a, b) => { for (const item of b) a.add(item); return a; }"],
  [1, "Map<string, number>", "(a, b) => { for (const [k, v] of b) a.set(k, v); return a; }"],
  [1, "{ items: string[] }", "(a, b) => { a.items.push(...b.items); return a; }"],
  [
    1,
    "Record<string, string[]>",
    "(a, b) => { const c = { ...a }; for (const k in b) (c[k] ??= []).push(...b[k]); return c; }",
  ],
  [
    0,
    "Record<string, string[]>",
    "(a, b) => { const c = { ...a }; for (const k in b) c[k] = [...(c[k] ?? []), ...b[k]]; return c; }",
  ],
  [
    0,
    "{ items: string[] }",
    "(a, b) => { const c = structuredClone(a); c.items.push(...b.items); return c; }",
  ],
  [
    0,
    "{ items: string[] }",
    "(a, b) => { const c = JSON.parse(JSON.stringify(a)); c.items.push(...b.items); return c; }",
  ],
  [
    0,
    "Set<string>",
    "(a, b) => { const c = new Set(a); b.forEach((item) => c.add(item)); return c; }",
  ],
  [0, LIST, "(a, b) => { const all = [...a]; all.push(...b); return all; }"],
  [0, LIST, "(a, b) => { a = a.slice(); a.push(...b); return a; }"],
  [1, RECORD, "(a, b) => { a[b.name] = 1; return a; }"],
  [1, RECORD, "(a, b) => { for (const key in b) delete a[key]; return { ...a, ...b }; }"],
  [0, RECORD, "(a, b) => Object.assign({}, a, b)"],
  [1, LIST, "(a, b) => { while (a.length > 9) a.shift(); return [...a, ...b]; }"],
  [1, LIST, "(a, b) => { const all = [...a]; all[0].id = b[0].id; return all; }"],
  [
    0,
    LIST,
    "(a, b) => { const all = a.map((item) => ({ ...item })); all[0].id = b[0].id; return all; }",
  ],
])("%i places change the first argument of a %s in %s", (count, type, source) => {
  expect(reducerOf(type, source).mutations).toHaveLength(count);
});
