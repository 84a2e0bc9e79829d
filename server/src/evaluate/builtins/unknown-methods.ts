import ts from "typescript";
import { callMethod, callUnknown, callValue } from "../calls";
import { booleanOf, either } from "../choice";
import { instanceOfShape } from "../declared-types";
import { changeInPlace } from "../in-place";
import { anyNumberOf, namedLists, newList } from "../lists";
import { truthiness } from "../operators";
import { itemShape, lazyShape, type LazyShape, presentAlternatives } from "../shape";
import { excerpt, walk } from "../syntax";
import { asPosition, derive, shapeOfUnknown, unknownMember } from "../unknowns";
import { argument, type Call, primitive, UNDEFINED, type Unknown, type Value } from "../values";
import { hasAffix } from "./affixes";
import { takesOne } from "./array-slices";
import { arrayMethod } from "./arrays";
import { builtinMutators } from "./mutators";
import { promiseMember } from "./promises";
import { PURE_METHODS, RegularExpression } from "./strings";

/** Only lists have these, so calling one shows that an unknown is a list. */
const ITERATING = new Set([
  "map",
  "flatMap",
  "forEach",
  "filter",
  "reduce",
  "flat",
  "entries",
  "some",
  "every",
]);
const SEARCHING = new Set(["find", "findLast", "findIndex", "findLastIndex"]);
const REORDERING = new Set(["sort", "toSorted", "reverse", "toReversed", "values"]);

const STRING: LazyShape = () => ({ kind: "string" });

/** `unknown.method(…)`. */
export function callOnUnknown(self: Unknown, method: string, call: Call): Value {
  const promise = promiseMember(self, method);
  if (promise) return callValue(promise, call);
  const instance =
    self.cause.kind === "data" ? undefined : instanceOfShape(call.run, shapeOfUnknown(self));
  if (instance) return call.run.each(instance, (made) => callMethod(made, primitive(method), call));
  const result =
    languageMethod(self, method, call) ?? callUnknown(unknownMember(self, method), method, call);
  if (builtinMutators.has(method)) changeInPlace(call.run, self, REORDERING.has(method));
  return result;
}

function languageMethod(self: Unknown, method: string, call: Call): Value | undefined {
  const { run } = call;
  const asList = (name = method): Value | undefined => {
    run.mayThrow();
    return arrayMethod(name)?.(newList(run, anyNumberOf(run, self)), call);
  };
  const isList = (): boolean =>
    presentAlternatives(shapeOfUnknown(self)).some(({ kind }) => kind === "list");

  // `_.map(list, use)` is a package's function and no method of a list.
  if (call.args[1]?.kind === "closure" && call.args[0]?.kind !== "closure") return undefined;

  if (ITERATING.has(method)) {
    const result = asList();
    const test = method === "filter" && self.term.scope === "state" ? pureText(call) : undefined;
    if (test !== undefined && result?.kind === "list")
      namedLists.set(result.items, derive(self, `.filter(${test})`, [], self.shape));
    const isSum = method === "reduce" && isNumeric(argument(call, 1));
    const text = isSum && self.term.scope === "state" ? pureText(call) : undefined;
    return text === undefined ? result : derive(self, `.${method}(${text})`);
  }
  if (REORDERING.has(method))
    return { ...derive(self, `.${method}()`, [], self.shape), parts: [self] };
  if (SEARCHING.has(method)) {
    const text = pureText(call);
    if (text === undefined) return asList();
    const isFound = truthiness(run, asList("some") ?? UNDEFINED);
    const found = derive(
      self,
      `.${method}(${text})`,
      [],
      lazyShape(() => itemShape(shapeOfUnknown(self))),
    );
    return method.endsWith("Index")
      ? either(isFound, asPosition(found), primitive(-1))
      : either(isFound, { ...found, isTruthy: true, from: { owner: self, args: [] } }, UNDEFINED);
  }
  if (method === "concat") {
    return isList() || argument(call, 0).kind === "list"
      ? asList()
      : { ...run.unknown(self.cause, self.shape), parts: [self, ...call.args] };
  }
  if (method === "slice")
    return run.lazy(() => {
      if (isList()) return asList() ?? run.unknown();
      const hasOneAtMost = takesOne(run, argument(call, 0), argument(call, 1));
      return { ...pureResult(self, method, call), hasOneAtMost };
    });
  const [affix, position] = call.args;
  const isAffixTest = (method === "startsWith" || method === "endsWith") && !position;
  if (isAffixTest && affix?.kind === "primitive") {
    const { term } = pureResult(self, method, call);
    return booleanOf(hasAffix(self.term, method, String(affix.value), term));
  }
  return PURE_METHODS.has(method) ||
    method === "join" ||
    (method === "has" && self.term.scope === "state")
    ? pureResult(self, method, call)
    : undefined;
}

/** The same pure call on the same state gives the same term, so guards on it can exclude each other. */
function pureResult(self: Unknown, method: string, call: Call): Unknown {
  const { run, args } = call;
  run.mayThrow();
  const texts = args.map((value) => {
    if (value instanceof RegularExpression) return value.text;
    return value.kind === "primitive"
      ? JSON.stringify(value.value)
      : value.kind === "unknown"
        ? ""
        : undefined;
  });
  const shape = resultShapeOf(self, method);
  if (texts.includes(undefined)) return run.unknown(self.cause, shape);
  const operands = args.filter((value) => value.kind === "unknown");
  const result = derive(self, `.${method}(${texts.join()})`, operands, shape);
  if (method === "split") {
    // Even an empty text is split into one part, unless the separator is empty too.
    const separator = argument(call, 0);
    return { ...result, isNeverEmpty: separator.kind === "primitive" && separator.value !== "" };
  }
  return method === "toFixed" ? { ...result, parts: self.parts } : result;
}

function resultShapeOf(self: Unknown, method: string): LazyShape | undefined {
  if (method === "at") return lazyShape(() => itemShape(shapeOfUnknown(self)));
  if (method === "split") return () => ({ kind: "list", item: STRING });
  if (
    method === "charCodeAt" ||
    method === "localeCompare" ||
    method === "match" ||
    method === "search"
  )
    return undefined;
  if (/^(includes|has|\w+With)$/.test(method)) return () => ({ kind: "boolean" });
  return method.endsWith("ndexOf") ? undefined : method === "slice" ? self.shape : STRING;
}

function isNumeric(value: Value): boolean {
  return value.kind === "primitive" && typeof value.value === "number";
}

/** Equal for calls whose callbacks do the same. Only one that uses its parameters and constants has it. */
export function pureText({ run, args }: Call): string | undefined {
  const [callback, ...others] = args;
  if (callback?.kind !== "closure") return undefined;
  const { node, scope } = callback;
  const parameters = new Set(node.parameters.map(({ name }) => excerpt(name)));
  const used: (Value | undefined)[] = others;
  walk(node.body ?? node, (part) => {
    const isMemberName = ts.isPropertyAccessExpression(part.parent) && part.parent.name === part;
    if (part.kind === ts.SyntaxKind.ThisKeyword) used.push(undefined);
    if (!ts.isIdentifier(part) || isMemberName || parameters.has(part.text)) return;
    const binding = scope.find(part.text);
    used.push(binding?.constant ? binding.value : undefined);
  });
  const constants = used.map((value) =>
    value?.kind === "lazy" && value.foreign ? run.force(value) : value,
  );
  if (!constants.every((value) => value?.kind === "primitive")) return undefined;
  return [
    excerpt(node.body ?? node, 1000),
    ...constants.map(({ value }) => JSON.stringify(value)),
  ].join(", ");
}
