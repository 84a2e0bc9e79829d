import type { Interpreter } from "../../evaluate/interpreter";
import { getMember } from "../../evaluate/members";
import { objectOf } from "../../evaluate/objects";
import { ANY, lazyShape, type LazyShape } from "../../evaluate/shape";
import { shapeOfValue } from "../../evaluate/type-reader";
import { argument, type Call, isCallable, type Unknown, type Value } from "../../evaluate/values";
import { mayBeSet, option, writtenArgument } from "../arguments";
import { Lambda, piped, Runnable } from "../runnables";

/** What the methods of a model or a prompt give, though the model itself is unknown. */
export function modelMethod(
  callee: Unknown,
  method: string | undefined,
  call: Call,
): Value | undefined {
  if (method === "withStructuredOutput") return structuredModel(call);
  const next = method === "pipe" ? call.run.single(argument(call, 0)) : undefined;
  const isFollowed =
    next instanceof Runnable || next?.kind === "object" || (next && isCallable(next));
  return next && isFollowed && callee.from ? piped(callee.from.owner, next) : undefined;
}

/** What a model answers when it is held to a schema, given bare or as `{ schema }`. */
export function responseShape(run: Interpreter, format: Value): LazyShape {
  return lazyShape(() => {
    const schema =
      run.single(format)?.kind === "object" ? getMember(run, format, "schema") : format;
    return run.single(schema)?.kind === "native" ? shapeOfValue(run, schema) : ANY;
  });
}

function structuredModel(made: Call): Value {
  const { run } = made;
  const reason = "the model's output has no schema that can be read";
  return new Lambda(({ node }) => {
    run.mayThrow();
    const shape = responseShape(run, argument(made, 0));
    const parsed = run.unknown({ kind: "data", reason, node }, shape);
    const includesRaw = mayBeSet(run, option(run, writtenArgument(made, 1), "includeRaw"));
    return includesRaw ? objectOf(run, { raw: run.unknown(), parsed }, node) : parsed;
  });
}
