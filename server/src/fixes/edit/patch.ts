import ts from "typescript";
import type { Graph } from "../../model/graph";
import type { Span } from "../../model/span";
import type { Project } from "../../source/project";
import type { Edit } from "../fix";
import { declarationOf, resolved } from "./scope";
import {
  fileOf,
  type FunctionNode,
  isFunction,
  isMethodCall,
  type MethodCall,
  nodeHolding,
} from "./syntax";

/** Thrown where the code does not have a shape that the fix can change safely. */
export class Inapplicable extends Error {}

export function need<T>(value: T | undefined | false): T {
  if (value === undefined || value === false) throw new Inapplicable();
  return value;
}

export function needKind<T extends ts.Node>(
  node: ts.Node | undefined,
  test: (node: ts.Node) => node is T,
): T {
  return need(node && test(node) && node);
}

export interface Change {
  readonly source: ts.SourceFile;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The edits of one fix, while they are collected. */
export class Patch {
  /** Items of comma-separated lists. They go out together, since neighbours share commas. */
  readonly removedItems = new Set<ts.Node>();
  /** The local name of each import that has been added, by file, module and name. */
  readonly addedImports = new Map<string, string>();
  readonly changes: Change[] = [];
  /** Set when the result may not be what the author meant, so that the fix is never preferred. */
  doubtful = false;
  /** Set when the model tells that the edits work and harm nothing, which spares a second check. */
  certain = false;
  /** Set when the writes that are removed can have covered others, as a later spread does. */
  uncovers = false;
  /** What has to hold of the graph after the edits, besides that the finding is gone. */
  expects: ((graph: Graph) => boolean) | undefined;
  private readonly shorthands = new Set<ts.Node>();
  private readonly visited = new Set<ts.Node>();

  constructor(readonly project: Project) {}

  sourceOf(file: string): ts.SourceFile {
    const source = this.project.parse(file);
    return need(!("problem" in source) && source);
  }

  /** The smallest node that holds the span. */
  nodeAt(span: Span): ts.Node {
    return nodeHolding(this.sourceOf(span.file), span);
  }

  /** The call of a builder's method, from a span that starts at the method's name. */
  callAt(span: Span): MethodCall {
    return needKind(this.nodeAt(span), isMethodCall);
  }

  functionAt(span: Span | undefined): FunctionNode {
    const node = resolved(this.nodeAt(need(span)));
    return needKind(ts.isIdentifier(node) ? declarationOf(node)?.parent : node, isFunction);
  }

  /** True once for each node, so that code that several tasks share is changed once. */
  isFirstAt(node: ts.Node): boolean {
    return this.visited.size < this.visited.add(node).size;
  }

  /** Makes a part of the fix, or, if that part is inapplicable, none of it. */
  attempt(edit: () => void): boolean {
    const changes = this.changes.slice();
    const logs = [this.removedItems, this.addedImports, this.shorthands, this.visited];
    const sizes = logs.map(({ size }) => size);
    try {
      edit();
      return true;
    } catch (error) {
      if (!(error instanceof Inapplicable)) throw error;
      this.changes.splice(0, Infinity, ...changes);
      logs.forEach((log, index) => truncate<unknown>(log, sizes[index] ?? 0));
      return false;
    }
  }

  replace(node: ts.Node, text: string): void {
    this.replaceRange(node, node.getStart(), node.end, shorthandKey(node) + text);
  }

  /** `within` is any node of the file. */
  replaceRange(within: ts.Node, start: number, end: number, text: string): void {
    this.changes.push({ source: within.getSourceFile(), start, end, text });
  }

  insert(within: ts.Node, offset: number, text: string): void {
    this.replaceRange(within, offset, offset, text);
  }

  /** Puts text around a node, and around what has been put there before. */
  wrap(node: ts.Node, before: string, after: string): void {
    const source = node.getSourceFile();
    const start = node.getStart();
    // The key of a shorthand stays outermost, so it is added once, by `edits`.
    if (shorthandKey(node)) this.shorthands.add(node);
    this.changes.unshift({ source, start, end: start, text: before });
    this.insert(node, node.end, after);
  }

  /** The changes as a fix carries them. */
  edits(): Edit[] {
    const keys = [...this.shorthands].map((node): Change => {
      const start = node.getStart();
      return { source: node.getSourceFile(), start, end: start, text: shorthandKey(node) };
    });
    const edits = [...keys, ...this.changes]
      .filter(({ start, end, text }) => start < end || text !== "")
      .map(({ source, start, end, text }) => ({
        span: { file: fileOf(source), start, end },
        text,
      }));
    need(edits.length > 0 && !edits.some(({ span }) => span.file.includes("/node_modules/")));
    return joinAdjacent(edits.toSorted(compareEdits));
  }
}

export function compareEdits({ span: left }: Edit, { span: right }: Edit): number {
  if (left.file !== right.file) return left.file < right.file ? -1 : 1;
  return left.start - right.start || left.end - right.end;
}

/** `name: ` for the name in `{ name }`, which needs it as soon as its value is something else. */
function shorthandKey(node: ts.Node): string {
  return ts.isShorthandPropertyAssignment(node.parent) ? `${node.getText()}: ` : "";
}

function joinAdjacent(sorted: readonly Edit[]): Edit[] {
  const joined: Edit[] = [];
  for (const edit of sorted) {
    const last = joined.at(-1);
    if (last?.span.file !== edit.span.file || last.span.end < edit.span.start) {
      joined.push(edit);
      continue;
    }
    // Deletions may share white space; any other overlap is two changes of one piece of code.
    need(last.span.end === edit.span.start || edit.text === "");
    const span = { ...last.span, end: Math.max(last.span.end, edit.span.end) };
    joined[joined.length - 1] = { span, text: last.text + edit.text };
  }
  return joined;
}

function truncate<Key>(log: Set<Key> | Map<Key, unknown>, size: number): void {
  for (const key of [...log.keys()].slice(size)) log.delete(key);
}
