import type ts from "typescript";
import { callValue } from "../../evaluate/calls";
import { ANY, presentAlternatives, type Shape, unionOf } from "../../evaluate/shape";
import { spanOf } from "../../evaluate/syntax";
import { shapeOfValue } from "../../evaluate/type-reader";
import { isCallable, type Single } from "../../evaluate/values";
import { uniqueBy } from "../../model/collections";
import type { Channel, DeadField, Field, FieldType, LostReducer } from "../../model/field";
import type { Fault } from "../../model/graph";
import type { Gap } from "../../model/task";
import { spanKey } from "../../model/span";
import { memo } from "../../model/memo";
import type { Blueprint } from "../build/blueprint";
import type { TaskRecord } from "../tasks/task-record";
import type { FieldSpec, LostSource } from "./field-spec";
import { fieldTypeOf, kindOf } from "./field-type";
import { type MergedField, mergeSchemas } from "./graph-schemas";
import type { SchemaSpec } from "./read-schema";
import { classifyReducer } from "./reducers";
import { collectionOf } from "./samples";

/** The fields of one graph, from all its schemas. */
export class GraphFields {
  readonly merged: ReadonlyMap<string, MergedField>;
  readonly faults: readonly Fault[];
  readonly gaps: readonly Gap[];
  /** Whether there may be fields that could not be read. */
  readonly isOpen: boolean;
  private readonly schemas: readonly SchemaSpec[];

  readonly channelOf = memo((name: string): Channel | undefined => {
    const spec = this.merged.get(name)?.spec;
    if (!spec?.reducer) return spec?.channel;
    const takesList = spec.channel.class === "DeltaChannel";
    return {
      ...spec.channel,
      reducer: classifyReducer(
        this.plan.context.run,
        spec.reducer,
        this.probedShape(name),
        takesList,
      ),
    };
  });

  private readonly declaredType = memo((name: string): FieldType => {
    const type = fieldTypeOf(this.merged.get(name)?.spec.shape() ?? { kind: "any" });
    return type.kind === "other" ? { ...type, kind: kindOf(this.probedShape(name)) } : type;
  });

  constructor(private readonly plan: Blueprint) {
    const { state, input, output } = plan.schemas;
    const given: [SchemaSpec | undefined, Field["origin"]][] = [
      [state, "state"],
      [input, "input"],
      [output, "output"],
    ];
    for (const node of plan.nodes) given.push([node.input, "node-input"]);
    const ordered = given.filter(
      (pair): pair is [SchemaSpec, Field["origin"]] => pair[0] !== undefined,
    );
    const { fields, faults } = mergeSchemas(plan.context, ordered);
    this.schemas = ordered.map(([schema]) => schema);
    this.merged = fields;
    this.faults = [...this.schemas.flatMap((schema) => schema.faults), ...faults];
    this.gaps = uniqueBy(
      this.schemas.flatMap(({ gaps }) => gaps),
      ({ span }) => spanKey(span),
    );
    this.isOpen = this.gaps.length > 0;
  }

  /** The declared type, or where that says nothing the type of the default. */
  private probedShape(name: string): Shape {
    const declared = this.merged.get(name)?.spec.shape() ?? ANY;
    return kindOf(declared) === "other" && !presentAlternatives(declared).some(collectionOf)
      ? this.shapeOfValues(this.defaultValues(name))
      : declared;
  }

  /** The code that declares the fields. */
  sourceNodes(): ts.Node[] {
    return [...this.merged.values()].flatMap(({ spec }) => spec.definition ?? []);
  }

  defaultValues(name: string): Single[] {
    const { context, site } = this.plan;
    const { run } = context;
    const given = this.merged.get(name)?.spec.defaultValue;
    if (!given) return [];
    const made = run.begin("task", () =>
      run.each(given, (value) =>
        isCallable(value) ? callValue(value, { run, node: site, args: [] }) : value,
      ),
    );
    return run.options(made).map(({ value }) => value);
  }

  /** All that the tasks can write to a field. */
  writtenValues(name: string, records: readonly TaskRecord[]): Single[] {
    const { run } = this.plan.context;
    const values: Single[] = [];
    run.begin("task", () => {
      const updates = records.flatMap((record) => record.updates.filter(({ key }) => key === name));
      for (const { entry } of updates)
        values.push(...run.options(entry.value).map(({ value }) => value));
      return run.unknown();
    });
    return values;
  }

  toModel(records: readonly TaskRecord[]): {
    fields: Omit<Field, "mayStartSet">[];
    deadFields: DeadField[];
  } {
    const fields = [...this.merged].map(([name, { spec, origin, later }]) => {
      const declared = this.declaredType(name);
      const isUntyped = declared.kind === "other" && !spec.reducer && spec.shape().kind === "any";
      const type = isUntyped
        ? { ...declared, kind: kindOf(this.shapeOfValues(this.writtenValues(name, records))) }
        : declared;
      const { declaration, initial, lost } = spec;
      const redeclarations = later.flatMap((other) =>
        other.declaration && other.declaration.key.start !== declaration?.key.start
          ? other.declaration
          : [],
      );
      const lostReducer = lost && this.lostReducer(lost, this.probedShape(name));
      return {
        name,
        channel: this.channelOf(name) ?? spec.channel,
        declaration,
        redeclarations,
        origin,
        initial,
        type,
        lostReducer,
      };
    });
    const dead = this.schemas
      .flatMap((schema) => [...schema.dead])
      .filter(([name]) => !this.merged.has(name));
    return {
      fields,
      deadFields: uniqueBy(dead, ([name]) => name).flatMap(([name, spec]) =>
        this.deadField(name, spec),
      ),
    };
  }

  private deadField(
    name: string,
    { declaration, lost }: Pick<FieldSpec, "declaration" | "lost">,
  ): DeadField[] {
    return declaration
      ? [
          {
            name,
            declaration,
            lostReducer: lost && this.lostReducer(lost, ANY),
          },
        ]
      : [];
  }

  private lostReducer({ cause, at, attached, reducer }: LostSource, type: Shape): LostReducer {
    return {
      cause,
      at: spanOf(at),
      attached: attached && spanOf(attached),
      reducer: classifyReducer(this.plan.context.run, reducer, type),
    };
  }

  private shapeOfValues(values: readonly Single[]): Shape {
    const shapes: Shape[] = values.map((value) => shapeOfValue(this.plan.context.run, value));
    return unionOf(shapes.filter(({ kind }) => kind !== "any"));
  }
}
