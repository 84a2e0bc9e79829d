import type ts from "typescript";
import type { Interpreter } from "./interpreter";
import { type Call, Native, type Single, type Value } from "./values";

export type Behaviour = (call: Call) => Value;

/** A built-in function, class or namespace. */
export class Builtin extends Native {
  private readonly members: Readonly<Record<string, Value | Behaviour>>;

  constructor(parts: {
    call?: Behaviour;
    construct?: Behaviour;
    recognises?: (value: Single) => boolean;
    members?: Readonly<Record<string, Value | Behaviour>>;
  }) {
    super();
    if (parts.call) this.call = parts.call;
    if (parts.construct) this.construct = parts.construct;
    if (parts.recognises) this.recognises = parts.recognises;
    this.members = parts.members ?? {};
  }

  override member(key: string, _run: Interpreter, _node: ts.Node | undefined): Value | undefined {
    const member = lookUp(this.members, key);
    return typeof member === "function" ? builtin(member) : member;
  }
}

export function builtin(call: Behaviour): Builtin {
  return new Builtin({ call });
}

export function builtinClass(construct: Behaviour): Builtin {
  return new Builtin({ construct });
}

/** Reads a table by a name from the user's code, which may be `constructor` or `__proto__`. */
export function lookUp<T>(table: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}
