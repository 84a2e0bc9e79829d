import ts from "typescript";
import { promiseMember } from "./builtins/promises";
import { declareType } from "./declared-types";
import type { Interpreter } from "./interpreter";
import { typedefsIn } from "./jsdoc";
import { getMember } from "./members";
import { builtin } from "./natives";
import { newObject, objectOf, ownValue, putEntry } from "./objects";
import { evaluate } from "./expressions";
import { registrantsOf } from "./registries";
import { Scope, TYPE_PREFIX } from "./scope";
import { execute, hoist } from "./statements";
import { isStatement, sourceOf, syntaxErrorIn } from "./syntax";
import { type ImportedName, linksOf } from "./module-links";
import {
  ALWAYS_THERE,
  argument,
  type Call,
  type Cause,
  type Lazy,
  Native,
  type ObjectValue,
  primitive,
  UNDEFINED,
  type Value,
} from "./values";
import { hoistVars } from "./vars";
import { readExported } from "./volatility";

export interface Module {
  readonly source: ts.SourceFile;
  readonly scope: Scope;
  /** CommonJS's `module`. */
  readonly commonJs: ObjectValue;
}

/** Runs a module's statements, once. */
export function loadModule(run: Interpreter, source: ts.SourceFile): Module {
  const known = run.modules.get(source.fileName);
  if (known) return known;
  const scope = new Scope("module", undefined, ALWAYS_THERE);
  const exports = { ...newObject(run), birth: scope.birth };
  const commonJs = { ...objectOf(run, { exports }), birth: scope.birth };
  const module: Module = { source, scope, commonJs };
  run.modules.set(source.fileName, module);
  scope.imported = (name) => importedValue(run, source, name);
  scope.declare("module", module.commonJs);
  scope.declare("exports", exports);
  scope.declare("require", builtin(importModule));
  hoistVars(source.statements, scope);
  hoist(run, source.statements, scope);
  for (const alias of typedefsIn(source)) declareType(run, alias, scope);
  for (const link of linksOf(source).effects) loadLinked(run, link);
  for (const statement of source.statements) {
    if (ts.isImportDeclaration(statement) || ts.isFunctionDeclaration(statement)) continue;
    // Each statement starts afresh, so one that throws or never ends does not take the rest with it.
    run.begin("build", () => {
      if (source.flags & ts.NodeFlags.JsonFile && ts.isExpressionStatement(statement)) {
        putEntry(module.commonJs, "exports", {
          when: true,
          value: evaluate(run, statement.expression, scope),
        });
      } else execute(run, statement, scope, { returns: [], targets: [] });
      return UNDEFINED;
    });
  }
  for (const user of registrantsOf(run, source)) loadModule(run, user);
  return module;
}

/** `import(specifier)` and `require(specifier)`. */
export function importModule(call: Call): Value {
  const { run, node } = call;
  const specifier = run.single(argument(call, 0));
  if (specifier?.kind !== "primitive") {
    return run.unknown({
      kind: "missing",
      reason: "the module's name is known only at run time",
      node,
    });
  }
  const link = { specifier: String(specifier.value), name: "*", node };
  if (isStatement(node) && run.activity.taskSince === undefined) loadLinked(run, link);
  return imported(run, link);
}

/** What a module exports under a name. A barrel is read through without being run. */
export function exportOf(
  run: Interpreter,
  source: ts.SourceFile,
  name: string,
  seen = new Set<ts.SourceFile>(),
): Value | undefined {
  if (seen.has(source)) return undefined;
  seen.add(source);
  const { prefix, bare } = splitName(name);
  const { exports, stars, effects } = linksOf(source);
  const link = exports.get(bare);
  if (typeof link === "string") return ownExport(run, source, prefix + link);
  for (const effectful of effects) loadLinked(run, effectful);
  if (link) return resolveImport(run, { ...link, name: prefix + link.name }, seen);
  for (const star of bare === "default" ? [] : mayExport(run, stars, bare)) {
    const found = resolveImport(run, { ...star, name }, seen, true);
    if (found) return found;
  }
  if (exports.size > 0 || stars.length > 0 || prefix) return undefined;
  const assigned = commonJsExports(run, source);
  const object = run.single(assigned);
  if (bare === "default" && (object?.kind !== "object" || !object.properties.has(bare)))
    return assigned;
  return object?.kind === "object" && !object.properties.has(bare) && object.open.length === 0
    ? undefined
    : getMember(run, assigned, bare);
}

function ownExport(run: Interpreter, home: ts.SourceFile, name: string): Value | undefined {
  const binding = loadModule(run, home).scope.find(name);
  if (!binding || binding.constant) return binding?.value;
  const variable = { binding, name, home };
  return { kind: "lazy", compute: undefined, result: binding.value, foreign: true, variable };
}

/** `import * as name`, and a package as `require` gives it. */
class Namespace extends Native {
  constructor(private readonly link: ImportedName) {
    super();
  }

  override member(name: string, run: Interpreter): Value {
    if (name === "__esModule") return primitive(true);
    const link = { ...this.link, name };
    return promiseMember(this, name) ?? imported(run, link, () => isLeftOut(run, link, new Set()));
  }

  override own(run: Interpreter): ObjectValue {
    const object = newObject(run);
    const source = locate(run, this.link);
    if (!source || "problem" in source) {
      object.open.push({
        when: true,
        source: run.unknown(causeOf(this.link, source?.problem)),
        node: this.link.node,
        exported: (name) => resolveImport(run, { ...this.link, name }, new Set(), true),
      });
      return object;
    }
    for (const name of exportedNames(run, source, new Set())) {
      putEntry(object, name, { when: true, value: this.member(name, run) });
    }
    return object;
  }
}

function exportedNames(
  run: Interpreter,
  source: ts.SourceFile,
  seen: Set<ts.SourceFile>,
): string[] {
  if (seen.has(source)) return [];
  seen.add(source);
  const { exports, stars } = linksOf(source);
  const own = [...exports.keys()].filter((name) => exportOf(run, source, name));
  return own.concat(
    stars
      .flatMap((star) => {
        const target = locate(run, star);
        return target && !("problem" in target) ? exportedNames(run, target, seen) : [];
      })
      .filter((name) => name !== "default"),
  );
}

/** Whether all of the module's exports are visible, and none has the name. */
function isLeftOut(run: Interpreter, link: ImportedName, seen: Set<ts.SourceFile>): boolean {
  const source = locate(run, link);
  if (!source || "problem" in source || link.name.startsWith(TYPE_PREFIX)) return false;
  if (seen.has(source)) return true;
  seen.add(source);
  const { exports, stars } = linksOf(source);
  return (
    exports.size + stars.length > 0 &&
    !exports.has(link.name) &&
    !source.statements.some(syntaxErrorIn) &&
    stars.every((star) => isLeftOut(run, { ...star, name: link.name }, seen))
  );
}

/** The names behind `import("…")` in a type. */
export function scopeOfImport(run: Interpreter, specifier: string, node: ts.Node): Scope {
  const scope = new Scope("module", undefined, ALWAYS_THERE);
  scope.imported = (name) => resolveImport(run, { specifier, name, node }, new Set(), true);
  return scope;
}

function loadLinked(run: Interpreter, link: ImportedName): void {
  const source = locate(run, link);
  if (source && !("problem" in source)) loadModule(run, source);
}

function importedValue(run: Interpreter, source: ts.SourceFile, name: string): Value | undefined {
  const { prefix, bare } = splitName(name);
  const link = linksOf(source).imports.get(bare);
  if (!link) return undefined;
  return prefix
    ? resolveImport(run, { ...link, name: prefix + link.name }, new Set())
    : imported(run, link);
}

function imported(run: Interpreter, link: ImportedName, isUndefined?: () => boolean): Value {
  const fromLibrary = run.library.exported(link.specifier, link.name, sourceOf(link.node).fileName);
  if (fromLibrary) return fromLibrary;
  const missing = (): Value => {
    if (isUndefined?.()) return UNDEFINED;
    const reason = `\`${link.specifier}\` has no export \`${link.name}\``;
    return run.unknown({ kind: "missing", reason, node: link.node });
  };
  const lazy: Lazy = run.lazy(() => {
    const value = run.begin("build", () => resolveImport(run, link, new Set()) ?? missing());
    lazy.variable = value.kind === "lazy" ? value.variable : undefined;
    return lazy.variable ? readExported(run, lazy.variable, link.node) : value;
  }, true);
  return lazy;
}

/** With `ifCertain`, a package that is not known to have the name gives nothing. */
function resolveImport(
  run: Interpreter,
  link: ImportedName,
  seen: Set<ts.SourceFile>,
  ifCertain = false,
): Value | undefined {
  const { specifier, name, node } = link;
  const fromLibrary = run.library.exported(specifier, name, sourceOf(node).fileName);
  if (fromLibrary) return fromLibrary;
  const source = locate(run, link);
  if (source && !("problem" in source)) {
    if (name !== "*") return exportOf(run, source, name, seen);
    const { exports, stars } = linksOf(source);
    return exports.size > 0 || stars.length > 0
      ? new Namespace(link)
      : commonJsExports(run, source);
  }
  const behind =
    !source &&
    !run.library.knows(specifier) &&
    run.project.packageBehind(specifier, sourceOf(node).fileName);
  if (behind && run.library.knows(behind))
    return resolveImport(run, { ...link, specifier: behind }, seen, ifCertain);
  if (ifCertain || name.startsWith(TYPE_PREFIX)) return undefined;
  if ((name === "*" || name === "default") && run.library.knows(specifier))
    return new Namespace(link);
  if (name === "createRequire" && /^(node:)?module$/.test(specifier))
    return builtin(() => builtin(importModule));
  const key = `${specifier} ${name}`;
  const value = run.shared.get(key) ?? run.unknown(causeOf(link, source?.problem), undefined, name);
  if (!source && isPackage(specifier)) run.shared.set(key, value);
  return value;
}

function locate(
  run: Interpreter,
  { specifier, node }: ImportedName,
): ReturnType<Interpreter["project"]["parse"]> | undefined {
  const file = run.library.knows(specifier)
    ? undefined
    : run.project.resolve(specifier, sourceOf(node).fileName);
  return file === undefined ? undefined : run.project.parse(file);
}

/** Spares parsing every module of a barrel to find the one that has the name. */
function mayExport(run: Interpreter, stars: readonly ImportedName[], name: string): ImportedName[] {
  if (stars.length < 2) return [...stars];
  const mentions = ({ specifier, node }: ImportedName): boolean => {
    const file = run.project.resolve(specifier, sourceOf(node).fileName);
    const text = file === undefined ? undefined : run.project.text(file);
    return text === undefined || text.includes(name) || text.includes("export *");
  };
  return stars.filter(mentions);
}

function commonJsExports(run: Interpreter, source: ts.SourceFile): Value {
  const { commonJs, scope } = loadModule(run, source);
  return (
    scope.bindings.get("default")?.value ?? ownValue(run, commonJs.properties.get("exports") ?? [])
  );
}

function causeOf({ specifier, node }: ImportedName, problem: string | undefined): Cause {
  if (problem !== undefined)
    return { kind: "missing", reason: `\`${specifier}\` ${problem}`, node };
  if (!isPackage(specifier))
    return { kind: "missing", reason: `\`${specifier}\` was not found`, node };
  return { kind: "package", reason: `it comes from the package \`${specifier}\``, specifier };
}

function isPackage(specifier: string): boolean {
  return !/^([./~#]|@\/)/.test(specifier);
}

function splitName(name: string): { prefix: string; bare: string } {
  const prefix = name.startsWith(TYPE_PREFIX) ? TYPE_PREFIX : "";
  return { prefix, bare: name.slice(prefix.length) };
}
