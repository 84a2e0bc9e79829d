import ts from "typescript";
import { callBack } from "./calls";
import { ANY, type LazyShape, lazyShape, resultShape, type Shape } from "./shape";
import { lastName } from "./syntax";
import { derive, shapeOfUnknown } from "./unknowns";
import type { Call, Unknown, Value } from "./values";

/** Packages whose functions run the function that they are given, and give its result. */
const PASSING_ON =
  /^((node:)?async_hooks|p-(retry|limit|queue)|async-retry|exponential-backoff|@opentelemetry\/api|@sentry\/.*)$/;

/** What containers call the way to get an instance of a class. */
const INJECTING = /(^|\.)(inject|resolve|get)$/;

/** Functions and methods that by their names only look at what they are given. */
const ASKING = /^(_?getType|(is|has)[A-Z]\w*)$/;

const PATHS = /^(node:)?path$/;

/** The same question about the same data gets the same answer, so tests of it can exclude each other. */
export function answerToQuestion(callee: Unknown, { run, node, args }: Call): Value | undefined {
  const isOfPath = PATHS.test(callee.cause.specifier ?? "");
  const isAsking =
    ts.isCallExpression(node) && (isOfPath || ASKING.test(lastName(node.expression) ?? ""));
  if (!isAsking || ts.isAwaitExpression(node.parent)) return undefined;
  // A service answers by what it holds itself, which can change.
  const [subject = callee, ...options] = args;
  const isAboutData =
    subject === callee
      ? callee.cause.kind === "data"
      : isOfPath || (callee.cause.kind === "package" && !callee.from);
  const asked = isAboutData && options.length === 0 ? run.single(subject) : undefined;
  if (asked?.kind !== "unknown") return undefined;
  const shape = callee.shape && lazyShape(() => resultShape(shapeOfUnknown(callee)));
  return derive(callee, "()", asked === callee ? [] : [asked], shape);
}

export function passedOnResult({ cause }: Unknown, call: Call): Value | undefined {
  if (!PASSING_ON.test(cause.specifier ?? "")) return undefined;
  const work = call.args.find((given) => call.run.single(given)?.kind === "closure");
  return work && callBack(work, call, call.run.unknown());
}

export function injectedShape({ term }: Unknown, { run, args }: Call): LazyShape | undefined {
  const [token] = args;
  if (!token || token.kind === "primitive" || !INJECTING.test(term.text)) return undefined;
  return lazyShape((): Shape => {
    const type = run.single(token);
    return type?.kind === "class" ? { kind: "instance", class: type } : ANY;
  });
}
