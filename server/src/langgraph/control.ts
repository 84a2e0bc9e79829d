import type ts from "typescript";
import { booleanOf, either } from "../evaluate/choice";
import type { Interpreter } from "../evaluate/interpreter";
import { newObject, putEntry } from "../evaluate/objects";
import { Builtin, builtin, builtinClass } from "../evaluate/natives";
import { presentAlternatives } from "../evaluate/shape";
import { shapeOfUnknown } from "../evaluate/unknowns";
import {
  ALWAYS_THERE,
  argument,
  type Birth,
  type Call,
  type EntrySource,
  Native,
  type ObjectValue,
  primitive,
  type Single,
  UNDEFINED,
  type Value,
} from "../evaluate/values";
import { libraryValue, option, type Written, writtenArgument } from "./arguments";
import { isMessage } from "./state/field-type";

export const PARENT = "__parent__";

const PART_NAMES = ["update", "goto", "graph"] as const;

export interface CommandParts {
  readonly node: ts.Node;
  readonly update?: Written | undefined;
  readonly goto?: Written | undefined;
  readonly graph?: Written | undefined;
  /** The tool that returned it. */
  readonly tool?: string | undefined;
  /** Set on one that the library's own code makes. */
  readonly through?: "library";
}

export class Command extends Native {
  constructor(
    public parts: CommandParts,
    private readonly birth: Birth = ALWAYS_THERE,
  ) {
    super();
  }

  override assign(key: string, value: Value, run: Interpreter, node: ts.Node): void {
    if (!isPartName(key)) return;
    const held = either(run.pathSince(this.birth), value, this.parts[key]?.value ?? UNDEFINED);
    this.parts = { ...this.parts, [key]: { value: held, node } };
  }

  override member(key: string): Value | undefined {
    return isPartName(key) ? (this.parts[key]?.value ?? UNDEFINED) : undefined;
  }

  override own(run: Interpreter): ObjectValue {
    const copy = newObject(run);
    for (const key of PART_NAMES) {
      const part = this.parts[key];
      if (part)
        putEntry(copy, key, {
          when: true,
          value: part.value,
          expression: part.node,
          source: BY_LIBRARY,
        });
    }
    return copy;
  }
}

export class Send extends Native {
  constructor(
    public target: Written,
    public payload: Value,
    readonly node: ts.Node,
    private readonly birth: Birth = ALWAYS_THERE,
  ) {
    super();
  }

  override assign(key: string, value: Value, run: Interpreter, node: ts.Node): void {
    const when = run.pathSince(this.birth);
    if (key === "node") this.target = { value: either(when, value, this.target.value), node };
    if (key === "args") this.payload = either(when, value, this.payload);
  }

  override member(key: string): Value | undefined {
    return key === "node" ? this.target.value : key === "args" ? this.payload : undefined;
  }
}

export class Overwrite extends Native {
  constructor(readonly value: Value) {
    super();
  }
}

/** Marks the entries of an update that the library's own code makes. */
export const BY_LIBRARY: EntrySource = {};

export function libraryUpdate(run: Interpreter, keys: readonly string[]): ObjectValue {
  const update = newObject(run);
  for (const key of keys)
    putEntry(update, key, { when: true, value: run.unknown(), source: BY_LIBRARY });
  return update;
}

export function controlExport(name: string): Value | undefined {
  switch (name) {
    case "Command":
      return recognising(
        new Builtin({ construct: makeCommand, members: { PARENT: primitive(PARENT) } }),
        Command,
      );
    case "Send":
      return recognising(
        builtinClass(
          (call) =>
            new Send(writtenArgument(call, 0), argument(call, 1), call.node, call.run.birth()),
        ),
        Send,
      );
    case "Overwrite":
      return builtinClass((call) => new Overwrite(argument(call, 0)));
    case "isCommand":
      return builtin(isCommand);
    default:
      return undefined;
  }
}

function isPartName(key: string): key is (typeof PART_NAMES)[number] {
  return PART_NAMES.some((name) => name === key);
}

function makeCommand(call: Call): Value {
  const { run, node } = call;
  const given = writtenArgument(call, 0);
  return run.each(given.value, (value) => {
    const [update, goto, graph] = PART_NAMES.map((key) => option(run, { ...given, value }, key));
    return new Command(
      { node, update, goto, graph: value.kind === "unknown" ? undefined : graph },
      run.birth(),
    );
  });
}

function isCommand(call: Call): Value {
  const { run } = call;
  return booleanOf(
    run.where(argument(call, 0), (value) =>
      value.kind === "unknown"
        ? !presentAlternatives(shapeOfUnknown(value)).every(isMessage) && run.chance()
        : libraryValue(run, value) instanceof Command,
    ),
  );
}

function recognising(type: Builtin, instances: typeof Command | typeof Send): Builtin {
  return Object.assign(type, { recognises: (value: Single) => value instanceof instances });
}
