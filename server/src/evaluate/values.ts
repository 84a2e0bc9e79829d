import type ts from "typescript";
import type { Guard } from "../model/guard";
import type { Literal, Term } from "../model/term";
import type { Interpreter } from "./interpreter";
import type { Binding, Scope } from "./scope";
import type { LazyShape } from "./shape";

/** What an expression can be. */
export type Value = Single | Choice | Lazy;

export type Single = Primitive | Unknown | ObjectValue | ListValue | Closure | ClassValue | Native;

export interface Primitive {
  readonly kind: "primitive";
  readonly value: Literal;
  /** It is a text built from a value that only a declared type lists. */
  readonly isPresumed?: boolean | undefined;
  /** It is a text built from one of several values, so the code does not spell it out. */
  readonly isAssembled?: boolean | undefined;
  /** Where the code names it. */
  readonly origin?: ts.Node | undefined;
}

/** A value known only at run time. Two with the same term are equal. */
export interface Unknown {
  readonly kind: "unknown";
  readonly term: Symbolic;
  readonly cause: Cause;
  /** Its declared type. */
  readonly shape?: LazyShape | undefined;
  /** It is an object or a text that is not empty. */
  readonly isTruthy?: boolean | undefined;
  /** The unknown whose `typeof` it is. */
  readonly typeOf?: Unknown;
  /** It is a list with at least one item, or with at most one. */
  readonly isNeverEmpty?: boolean | undefined;
  readonly hasOneAtMost?: boolean;
  /** Values that it holds whole, as `a + 1` holds `a`. */
  readonly parts?: readonly Value[] | undefined;
  /** The unknown that it is a member or a result of, and the arguments of that call. */
  readonly from?: { readonly owner: Unknown; readonly args: readonly Value[] } | undefined;
}

export interface Symbolic extends Term {
  /** Differs for each item of a list of unknown length. */
  readonly perItem?: boolean | undefined;
  /** An item of a set, or a key of an object: no two items are equal. */
  readonly distinct?: boolean | undefined;
  /** It stands for a condition that the code does decide, but that is too intricate to follow. */
  readonly isGuess?: boolean;
  /** Set for the fact that a list has no two items with the same value of this term. */
  readonly uniqueKey?: Symbolic;
  /** Set for an index: when its own loop takes two turns. */
  readonly turnsTwice?: Guard | undefined;
  /** The list of unknown length whose items it stands for. */
  readonly itemOf?: Symbolic | undefined;
  /** The operation that it is the result of. */
  readonly derivation?: Derivation | undefined;
  derived?: Map<string, Symbolic> | undefined;
  readonly id: number;
}

export interface Derivation {
  readonly base: Symbolic;
  /** As it would be written after the base. */
  readonly operation: string;
  readonly others: readonly Symbolic[];
  /** What is displayed after the base, where the operation is not fit for that. */
  readonly shown?: string;
  /** Set when the operation only reads this member. */
  readonly key?: string | undefined;
  /** Its result is a whole number from zero up. */
  readonly counts?: boolean;
  /** The operation is `instanceof`. */
  readonly testsClass?: boolean;
}

export interface Cause {
  /** `data` is ordinary run-time data; the others are code that is not visible or not followed. */
  readonly kind: "data" | "package" | "parameter" | "missing" | "limit";
  readonly reason: string;
  readonly node?: ts.Node | undefined;
  readonly specifier?: string;
}

/** When and under which condition a variable or a container was made. */
export interface Birth {
  readonly serial: number;
  readonly path: Guard;
}

export interface ObjectValue {
  readonly kind: "object";
  /** The entries of one key exclude each other. Where none holds, the key is absent. */
  readonly properties: Map<string, readonly Entry[]>;
  /** Keys that are not known. */
  readonly open: OpenPart[];
  readonly birth: Birth;
  readonly origin?: ts.Node | undefined;
  readonly class?: ClassValue;
  /** Set for an instance of a plain function. */
  readonly prototype?: Value;
  /** The setters of an object literal. */
  setters?: Map<string, Closure>;
  /** The classes of packages that it is an instance of, by name. */
  packageClasses?: readonly string[];
  /** Why it may have keys that the evaluation has not seen put there. */
  filledElsewhere?: Cause;
  /** What `super()` made, when the class extends something that is not the project's. */
  base?: Value;
  /** The expression by which it was first returned. */
  returnedAt?: ts.Node;
  /** Told of each assignment to one of its keys. */
  onAssign?: (key: string, assignment: ts.Node) => void;
  /** Told of each assignment and `delete`, also where the key is not known. */
  onChange?: (change: ts.Node) => void;
}

export interface Entry {
  readonly when: Guard;
  readonly value: Value;
  readonly key?: ts.Node | undefined;
  readonly expression?: ts.Node | undefined;
  /** The first spread that copied it. */
  readonly via?: ts.Node | undefined;
  readonly source?: EntrySource | undefined;
  readonly getter?: boolean;
  /** The entry that it took the place of. */
  readonly replaces?: Entry | undefined;
}

/** Marks entries that the library made, and goes with them into copies. */
export interface EntrySource {
  /** The value itself is `undefined` where the key is absent, so a read needs no case for that. */
  readonly total?: boolean;
  onRead?(key: string, node: ts.Node): void;
}

export interface OpenPart {
  readonly when: Guard;
  readonly source: Unknown;
  readonly node: ts.Node | undefined;
  /** Set when `source` is one computed key, whose value this is, and not a spread object. */
  readonly value?: Value;
  readonly without?: readonly string[];
  /** Set when `source` is a package, some of whose exports are known. */
  readonly exported?: (name: string) => Value | undefined;
}

export interface ListValue {
  readonly kind: "list";
  /** The items of a `map` are lists of a key and a value. */
  readonly collection: "array" | "set" | "map";
  items: Item[];
  readonly birth: Birth;
  /** Set for a literal. A plain one holds no items of an earlier list. */
  literal?: "plain" | "spreading";
  /** What the generator that yields the items returns. */
  readonly returned?: Value;
  /** Told of each call that changes it in place. */
  onChange?: (call: ts.Node) => void;
}

export interface Item {
  readonly value: Value;
  /** When it is there at least once, and when at least twice. */
  readonly when: Guard;
  readonly twice: Guard;
  /** The unknown list that it stands for, all of it. */
  readonly whole?: Unknown | undefined;
  /** Run-time data has decided its place in the list. */
  readonly isShuffled?: boolean;
}

export type FunctionNode = ts.FunctionLikeDeclaration;

export interface Closure {
  readonly kind: "closure";
  readonly node: FunctionNode;
  readonly scope: Scope;
  /** The class whose member it is, for `super`. */
  readonly home?: ClassValue | undefined;
  readonly statics?: ObjectValue;
}

export interface ClassValue {
  readonly kind: "class";
  readonly node: ts.ClassLikeDeclaration;
  readonly scope: Scope;
  readonly parent: Value | undefined;
  readonly statics: ObjectValue;
  readonly methods: Map<string, Closure>;
  /** What the decorators of a method put in its place. */
  readonly decorated: Map<Closure, Value>;
  prototype?: ObjectValue;
}

/** A value of the language or of a library, whose behaviour is written here and not evaluated. */
export abstract class Native {
  readonly kind = "native";
  /** Calls can still add to it, as to a builder. */
  declare readonly isOpen?: boolean;
  /** Nothing changes it any more, as with a compiled graph. */
  declare readonly isFinished?: boolean;
  /** What the code has put in the place of its members. */
  declare assigned?: ObjectValue;
  member?(key: string, run: Interpreter, node: ts.Node | undefined): Value | undefined;
  /** `this[key] = value`, for one whose fields decide what it does. */
  assign?(key: string, value: Value, run: Interpreter, node: ts.Node): void;
  /** Its own keys, for a spread. */
  own?(run: Interpreter): ObjectValue;
  call?(call: Call): Value;
  construct?(call: Call): Value;
  /** `value instanceof this`. */
  recognises?(value: Single): boolean;
  /** `value<T>` without a call. */
  instantiate?(call: Call): Value;
  /** What it is to `typeof` in a type. */
  shape?: LazyShape;
}

export interface Call {
  readonly run: Interpreter;
  readonly node: ts.Node;
  readonly args: readonly Value[];
  /** The arguments again, with what a spread leaves uncertain. */
  readonly items?: readonly Item[];
  readonly self?: Value | undefined;
  /** Where the call's type arguments are looked up. */
  readonly scope?: Scope;
}

export interface Choice {
  readonly kind: "choice";
  /** They exclude each other. None is itself a choice. */
  readonly options: readonly Option[];
  /** What stands for it if its conditions are too intricate to follow, and else itself. */
  outline?: Single | Choice;
}

export interface Option<V = Value> {
  readonly when: Guard;
  readonly value: V;
}

/** Worked out when first needed, so that most imports are never parsed and most calls never run. */
export interface Lazy {
  readonly kind: "lazy";
  compute: (() => Value) | undefined;
  result?: Value;
  /** It comes from another module, so nothing that a task made is in it. */
  readonly foreign: boolean;
  /** Set once an import turns out to be a variable that its own module can assign. */
  variable?: ExportedVariable | undefined;
  /** It is the result of a call that was put off. */
  readonly isCall?: boolean;
}

export interface ExportedVariable {
  readonly binding: Binding;
  readonly name: string;
  readonly home: ts.SourceFile;
}

export function primitive(value: Literal, origin?: ts.Node): Primitive {
  return { kind: "primitive", value, origin };
}

/** The birth of what is older than all code that runs. */
export const ALWAYS_THERE: Birth = { serial: 0, path: true };

export const UNDEFINED: Primitive = { kind: "primitive", value: undefined };

export function certain(value: Value): Item {
  return { value, when: true, twice: false };
}

export function argument(call: Call, index: number): Value {
  return call.args[index] ?? UNDEFINED;
}

export function isNullish(value: Single): boolean {
  return value.kind === "primitive" && (value.value === undefined || value.value === null);
}

export function isCallable(value: Single): boolean {
  return value.kind === "closure" || (value.kind === "native" && value.call !== undefined);
}
