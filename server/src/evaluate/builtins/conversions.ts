import type { Literal } from "../../model/term";
import { itemsOf } from "../lists";
import { Builtin, builtin } from "../natives";
import { applyOperator, concatenate } from "../operators";
import { derive } from "../unknowns";
import { argument, type Call, primitive, type Value } from "../values";

export function stringClass(): Builtin {
  return new Builtin({
    call: (call) => applyOperator(call.run, "+", primitive(""), argument(call, 0)),
    members: { raw, fromCharCode: pureFunction("fromCharCode", String.fromCharCode) },
  });
}

export function numberClass(): Builtin {
  const names = ["isFinite", "isInteger", "isNaN", "parseFloat", "parseInt"] as const;
  return new Builtin({
    call: (call) => applyOperator(call.run, "*", argument(call, 0), primitive(1)),
    members: Object.fromEntries(names.map((name) => [name, pureFunction(name, Number[name])])),
  });
}

/** A function of the language whose result depends on nothing but one operand and constant options. */
export function pureFunction(name: string, compute: (...operands: never[]) => Literal): Builtin {
  return builtin((call) => {
    const { run } = call;
    const options = call.args.slice(1).map((given) => run.single(given));
    const constants = options.flatMap((given) =>
      given?.kind === "primitive" ? [given.value] : [],
    );
    if (constants.length < options.length) return run.unknown();
    return run.lazy(() =>
      run.each(argument(call, 0), (operand) => {
        if (operand.kind === "unknown") return derive(operand, ` ${name}(${constants.join()})`);
        if (operand.kind !== "primitive") return run.unknown();
        return primitive(
          Reflect.apply(compute, undefined, [operand.value, ...constants]) as Literal,
        );
      }),
    );
  });
}

function raw(call: Call): Value {
  const { run, node, args } = call;
  const texts = itemsOf(run, argument(call, 0));
  return concatenate(
    run,
    texts.flatMap(({ value }, index) => [value, args[index + 1] ?? primitive("")]),
    node,
  );
}
