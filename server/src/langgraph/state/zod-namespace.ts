import { itemsOf } from "../../evaluate/lists";
import { Builtin } from "../../evaluate/natives";
import { copyOf } from "../../evaluate/objects";
import { ANY, itemShape, lazyShape, memberShape, type Shape, unionOf } from "../../evaluate/shape";
import { shapeOfValue } from "../../evaluate/type-reader";
import { argument, type Call, Native, type Value } from "../../evaluate/values";
import { typeArgument } from "./channels";
import { objectSchema, ZodSchema, type ZodVersion } from "./zod";

/** `z`. Any function of it that is not told apart here makes a schema of an unknown type. */
export class ZodNamespace extends Native {
  constructor(
    private readonly version: ZodVersion,
    private readonly name = "z",
  ) {
    super();
  }

  override member(key: string): Value | undefined {
    if (key === "then") return undefined;
    return key === "z" || key === "default" ? this : new ZodNamespace(this.version, key);
  }

  override call(call: Call): Value {
    const { run, node } = call;
    const { version, name } = this;
    if (/^(object|strictObject|looseObject)$/.test(name))
      return objectSchema(
        run,
        { ...version, keepsOtherKeys: name === "looseObject" },
        copyOf(run, argument(call, 0)),
        node,
      );
    const wrapped =
      /^(optional|nullable|nullish|_default|extend|pick|omit|partial)$/.test(name) &&
      run.single(argument(call, 0));
    const method = wrapped instanceof ZodSchema && wrapped.member(name.replace("_", ""), run);
    if (method instanceof Builtin && method.call)
      return method.call({ ...call, args: call.args.slice(1) });
    const acceptsUndefined =
      /^(any|unknown|undefined|void)$/.test(name) || (name === "custom" && call.args.length === 0);
    return new ZodSchema({
      ...version,
      origin: node,
      acceptsUndefined,
      shape: lazyShape(() => constructedShape(name, call)),
    });
  }
}

function constructedShape(name: string, call: Call): Shape {
  const given = (index: number): Shape => shapeOfValue(call.run, call.args[index]);
  switch (name) {
    case "string":
    case "email":
    case "url":
    case "uuid":
    case "datetime":
      return { kind: "string" };
    case "number":
    case "int":
      return { kind: "number" };
    case "boolean":
      return { kind: "boolean" };
    case "date":
    case "set":
    case "map":
      return { kind: "named", name: name.charAt(0).toUpperCase() + name.slice(1) };
    case "bigint":
      return { kind: "named", name };
    case "null":
    case "undefined":
      return { kind: "literal", value: undefined };
    case "literal":
      return given(0);
    case "array":
      return { kind: "list", item: () => given(0) };
    case "record":
    case "partialRecord":
      return { kind: "object", members: new Map(), rest: () => given(call.args.length - 1) };
    case "union":
    case "discriminatedUnion":
      return unionOf(
        itemsOf(call.run, argument(call, call.args.length - 1)).map(({ value }) =>
          shapeOfValue(call.run, value),
        ),
      );
    case "enum":
    case "nativeEnum": {
      const values = given(0);
      return values.kind === "object"
        ? unionOf([...values.members.keys()].map((key) => memberShape(values, key)))
        : itemShape(values);
    }
    case "custom":
      return typeArgument(call)?.() ?? ANY;
    default:
      return ANY;
  }
}
