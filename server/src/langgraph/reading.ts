import type ts from "typescript";
import type { Library } from "../evaluate/context";
import { Interpreter } from "../evaluate/interpreter";
import { sourceOf } from "../evaluate/syntax";
import type { Project } from "../source/project";
import type { Builder } from "./build/builder";
import type { SchemaContext } from "./state/read-schema";
import type { TaskRecord } from "./tasks/task-record";

/** The state of reading the graphs of one file. */
export class Reading {
  readonly run: Interpreter;
  readonly builders: Builder[] = [];
  /** The graphs whose nodes are being evaluated, outermost first. */
  readonly sitesBeingRead: ts.Node[] = [];
  /** The task whose code is being evaluated. */
  task: TaskRecord | undefined;

  constructor(project: Project, library: (reading: Reading) => Library) {
    this.run = new Interpreter(project, library(this));
  }

  contextAt(node: ts.Node): SchemaContext {
    return { run: this.run, version: this.run.project.libraryVersion(sourceOf(node).fileName) };
  }

  /** The running task, unless the code is building a graph or loading a module. */
  get runningTask(): TaskRecord | undefined {
    return this.run.activity.taskSince === undefined ? undefined : this.task;
  }
}
