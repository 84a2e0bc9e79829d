import { callBack } from "./calls";
import { ANY, lazyShape, type LazyShape, type Shape } from "./shape";
import type { Call, Unknown, Value } from "./values";

/** Packages whose functions run the function that they are given, and give its result. */
const PASSING_ON =
  /^((node:)?async_hooks|p-(retry|limit|queue)|async-retry|exponential-backoff|@opentelemetry\/api|@sentry\/.*)$/;

/** What containers call the way to get an instance of a class. */
const INJECTING = /(^|\.)(inject|resolve|get)$/;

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
