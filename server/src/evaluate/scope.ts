import type ts from "typescript";
import type { Birth, ClassValue, Value } from "./values";

export interface Binding {
  value: Value;
  readonly birth: Birth;
  readonly constant: boolean;
}

export interface Receiver {
  readonly self: Value;
  readonly home?: ClassValue | undefined;
  /** Runs the base class's constructor, inside a constructor. */
  readonly callSuper?: ((args: readonly Value[], node: ts.Node) => void) | undefined;
}

export class Scope {
  readonly bindings = new Map<string, Binding>();
  /** Set on a function that has its own `this`. */
  receiver: Receiver | undefined;
  /** Set on a module: its imports, found by name when first used. */
  imported: ((name: string) => Value | undefined) | undefined;

  constructor(
    readonly kind: "module" | "function" | "block",
    readonly parent: Scope | undefined,
    readonly birth: Birth,
  ) {}

  declare(name: string, value: Value, birth: Birth = this.birth, constant = true): void {
    this.bindings.set(name, { value, birth, constant });
  }

  find(name: string): Binding | undefined {
    const own = this.bindings.get(name);
    if (own || this.parent) return own ?? this.parent?.find(name);
    const value = this.imported?.(name);
    if (value) this.declare(name, value);
    return this.bindings.get(name);
  }

  /** Where `var` declares. */
  enclosingFunction(): Scope {
    return this.kind === "block" && this.parent ? this.parent.enclosingFunction() : this;
  }

  findReceiver(): Receiver | undefined {
    return this.receiver ?? this.parent?.findReceiver();
  }

  module(): Scope {
    return this.parent?.module() ?? this;
  }
}

/** Types share the scopes, imports and exports of values, under a name that no value can have. */
export const TYPE_PREFIX = "type ";

/** A generator is taken as the list of what it yields, which its scope holds under this name. */
export const YIELDED = "yielded values";
