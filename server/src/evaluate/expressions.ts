import ts from "typescript";
import { not } from "../model/guard";
import { assign, deleteTarget, evaluateAssignment } from "./assignments";
import { evaluateAwaited } from "./awaiting";
import { globalValue } from "./builtins/globals";
import { RegularExpression } from "./builtins/strings";
import { evaluateChain, evaluateNew, evaluateTagged, namedHere } from "./chains";
import { booleanOf, either } from "./choice";
import { defineClass } from "./classes";
import { withType } from "./declared-types";
import { type Interpreter, isPending } from "./interpreter";
import { LIMITS } from "./limits";
import { evaluateArray, evaluateObject } from "./literals";
import { inserted, itemsOf, returnedBy } from "./lists";
import { getMember } from "./members";
import {
  applyOperator,
  concatenate,
  nullishness,
  operatorText,
  truthiness,
  typeOf,
} from "./operators";
import { Scope, YIELDED } from "./scope";
import { excerpt, isAssignmentOperator, isPlainRead } from "./syntax";
import {
  certain,
  type ClassValue,
  type Closure,
  type FunctionNode,
  primitive,
  UNDEFINED,
  type Value,
} from "./values";
import { readExported, readShared } from "./volatility";

export function evaluate(run: Interpreter, node: ts.Expression, scope: Scope): Value {
  run.step();
  if (run.nesting > LIMITS.nesting) return run.giveUp("nesting", node);
  run.nesting++;
  const value = dispatch(run, node, scope);
  run.nesting--;
  return value;
}

export function makeClosure(
  run: Interpreter,
  node: FunctionNode,
  scope: Scope,
  home?: ClassValue,
): Closure {
  const closure: Closure = { kind: "closure", node, scope, home };
  run.made.set(node, closure);
  return closure;
}

export function readVariable(run: Interpreter, node: ts.Identifier, scope: Scope): Value {
  const binding = scope.find(node.text);
  if (!binding) return globalValue(run, node.text, node);
  const { value, constant, birth } = binding;
  if (value.kind === "lazy" && value.variable) return readExported(run, value.variable, node);
  const mayChange = !constant || value.kind === "list" || value.kind === "object";
  return mayChange && run.isShared(birth) ? readShared(run, value, node.text, node) : value;
}

/** `a && b`, `a || b` and `a ?? b`. */
export function shortCircuit(
  run: Interpreter,
  operator: string,
  left: Value,
  right: () => Value,
): Value {
  return run.each(left, (single) => {
    const truthy = operator === "??" ? not(nullishness(run, single)) : truthiness(run, single);
    // Where an unknown is falsy, all that matters of it is that it has no keys and names nothing.
    const kept = operator === "&&" && single.kind === "unknown" ? primitive(false) : single;
    return run.branch(operator === "&&" ? not(truthy) : truthy, () => kept, right);
  });
}

function dispatch(run: Interpreter, node: ts.Expression, scope: Scope): Value {
  const Kind = ts.SyntaxKind;
  switch (node.kind) {
    case Kind.Identifier:
      return namedHere(run, readVariable(run, node as ts.Identifier, scope), node);
    case Kind.StringLiteral:
    case Kind.NoSubstitutionTemplateLiteral:
      return primitive((node as ts.StringLiteralLike).text, node);
    case Kind.NumericLiteral:
      return primitive(Number((node as ts.NumericLiteral).text), node);
    case Kind.TrueKeyword:
    case Kind.FalseKeyword:
      return primitive(node.kind === Kind.TrueKeyword, node);
    case Kind.NullKeyword:
      return primitive(null, node);
    case Kind.PropertyAccessExpression:
    case Kind.ElementAccessExpression:
    case Kind.CallExpression:
      return evaluateChain(run, node, scope);
    case Kind.NewExpression:
      return evaluateNew(run, node as ts.NewExpression, scope);
    case Kind.ObjectLiteralExpression:
      return evaluateObject(run, node as ts.ObjectLiteralExpression, scope);
    case Kind.ArrayLiteralExpression:
      return evaluateArray(run, node as ts.ArrayLiteralExpression, scope);
    case Kind.ArrowFunction:
      return makeClosure(run, node as ts.ArrowFunction, scope);
    case Kind.FunctionExpression:
      return evaluateFunction(run, node as ts.FunctionExpression, scope);
    case Kind.ClassExpression:
      return defineClass(run, node as ts.ClassExpression, scope);
    case Kind.ThisKeyword:
      return scope.findReceiver()?.self ?? UNDEFINED;
    case Kind.AwaitExpression:
      return evaluateAwaited(run, (node as ts.AwaitExpression).expression, scope);
    case Kind.MetaProperty:
      return evaluateMeta(run, node as ts.MetaProperty, scope);
    case Kind.TaggedTemplateExpression:
      return evaluateTagged(run, node as ts.TaggedTemplateExpression, scope);
    case Kind.ParenthesizedExpression:
    case Kind.NonNullExpression:
    case Kind.SatisfiesExpression:
      return evaluate(run, (node as ts.NonNullExpression).expression, scope);
    case Kind.AsExpression:
    case Kind.TypeAssertionExpression: {
      const { expression, type } = node as ts.AssertionExpression;
      return withType(run, evaluate(run, expression, scope), type, scope);
    }
    case Kind.ExpressionWithTypeArguments:
      return instantiate(run, node as ts.ExpressionWithTypeArguments, scope);
    case Kind.TemplateExpression:
      return evaluateTemplate(run, node as ts.TemplateExpression, scope);
    case Kind.ConditionalExpression:
      return evaluateConditional(run, node as ts.ConditionalExpression, scope);
    case Kind.BinaryExpression:
      return evaluateBinary(run, node as ts.BinaryExpression, scope);
    case Kind.PrefixUnaryExpression:
    case Kind.PostfixUnaryExpression:
      return evaluateUnary(run, node as ts.PrefixUnaryExpression, scope);
    case Kind.TypeOfExpression:
      return typeOf(run, evaluate(run, (node as ts.TypeOfExpression).expression, scope));
    case Kind.DeleteExpression:
      return deleteTarget(run, node as ts.DeleteExpression, scope);
    case Kind.VoidExpression:
      evaluate(run, (node as ts.VoidExpression).expression, scope);
      return UNDEFINED;
    case Kind.OmittedExpression:
      return UNDEFINED;
    default:
      return evaluateOpaque(run, node, scope);
  }
}

function evaluateFunction(run: Interpreter, node: ts.FunctionExpression, scope: Scope): Value {
  if (!node.name) return makeClosure(run, node, scope);
  const own = new Scope("block", scope, run.birth());
  const closure = makeClosure(run, node, own);
  own.declare(node.name.text, closure);
  return closure;
}

function instantiate(run: Interpreter, node: ts.ExpressionWithTypeArguments, scope: Scope): Value {
  const value = evaluate(run, node.expression, scope);
  return run.after([value], () =>
    run.each(
      value,
      (single) =>
        (single.kind === "native" && single.instantiate?.({ run, node, args: [], scope })) ||
        single,
    ),
  );
}

function evaluateTemplate(run: Interpreter, node: ts.TemplateExpression, scope: Scope): Value {
  const parts = node.templateSpans.flatMap(({ expression, literal }) => [
    evaluate(run, expression, scope),
    primitive(literal.text),
  ]);
  return concatenate(run, [primitive(node.head.text), ...parts], node);
}

/** `new.target` and `import.meta`. */
function evaluateMeta(run: Interpreter, node: ts.MetaProperty, scope: Scope): Value {
  if (node.keywordToken === ts.SyntaxKind.ImportKeyword) return globalValue(run, "import.meta");
  return getMember(run, scope.findReceiver()?.self ?? UNDEFINED, "constructor");
}

function evaluateConditional(
  run: Interpreter,
  node: ts.ConditionalExpression,
  scope: Scope,
): Value {
  const condition = evaluate(run, node.condition, scope);
  const arms = [node.whenTrue, node.whenFalse];
  if (isPending(condition) && arms.every(isPlainRead)) {
    const [ifTrue = UNDEFINED, ifFalse = UNDEFINED] = arms.map((arm) => evaluate(run, arm, scope));
    return run.lazy(() => either(truthiness(run, condition), ifTrue, ifFalse));
  }
  return run.branch(
    truthiness(run, condition),
    () => evaluate(run, node.whenTrue, scope),
    () => evaluate(run, node.whenFalse, scope),
  );
}

function evaluateLogical(
  run: Interpreter,
  operator: string,
  left: Value,
  right: ts.Expression,
  scope: Scope,
): Value {
  if (!isPending(left) || !isPlainRead(right))
    return shortCircuit(run, operator, left, () => evaluate(run, right, scope));
  const otherwise = evaluate(run, right, scope);
  return run.lazy(() => shortCircuit(run, operator, left, () => otherwise));
}

function evaluateBinary(run: Interpreter, node: ts.BinaryExpression, scope: Scope): Value {
  if (isAssignmentOperator(node.operatorToken.kind)) return evaluateAssignment(run, node, scope);
  // `a + b + c + …` leans left, and can be longer than the stack is deep.
  const spine = [node];
  let { left } = node;
  for (
    ;
    ts.isBinaryExpression(left) && !isAssignmentOperator(left.operatorToken.kind);
    left = left.left
  )
    spine.push(left);
  return spine.reduceRight(
    (value: Value, { operatorToken, right }) => {
      const operator = operatorText(operatorToken.kind);
      if (operator === "&&" || operator === "||" || operator === "??") {
        return evaluateLogical(run, operator, value, right, scope);
      }
      return applyOperator(run, operator, value, evaluate(run, right, scope));
    },
    evaluate(run, left, scope),
  );
}

function evaluateUnary(
  run: Interpreter,
  node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression,
  scope: Scope,
): Value {
  const operand = evaluate(run, node.operand, scope);
  const operator = operatorText(node.operator);
  if (operator === "!") return run.after([operand], () => booleanOf(not(truthiness(run, operand))));
  if (operator === "~") return applyOperator(run, "^", operand, primitive(-1));
  if (operator.length === 1)
    return applyOperator(run, "*", operand, primitive(operator === "-" ? -1 : 1));
  const counted = applyOperator(run, operator.charAt(0), operand, primitive(1));
  assign(run, node.operand, counted, scope, node);
  return ts.isPrefixUnaryExpression(node) ? counted : operand;
}

function evaluateYield(
  run: Interpreter,
  { expression, asteriskToken }: ts.YieldExpression,
  scope: Scope,
): Value {
  const value = expression ? evaluate(run, expression, scope) : UNDEFINED;
  const list = scope.find(YIELDED)?.value;
  if (list?.kind === "list")
    list.items = [
      ...list.items,
      ...inserted(run, list, asteriskToken ? itemsOf(run, value) : [certain(value)]),
    ];
  return asteriskToken ? returnedBy(run, value) : run.unknown();
}

/** Regular expressions, JSX and the like. */
function evaluateOpaque(run: Interpreter, node: ts.Expression, scope: Scope): Value {
  if (ts.isYieldExpression(node)) return evaluateYield(run, node, scope);
  if (ts.isRegularExpressionLiteral(node)) return new RegularExpression(node.text);
  return run.unknown({ kind: "data", reason: `\`${excerpt(node)}\` is not followed`, node });
}
