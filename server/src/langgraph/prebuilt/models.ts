import ts from "typescript";
import { listOf } from "../../evaluate/lists";
import { copyOf, putEntry } from "../../evaluate/objects";
import type { Call, Unknown, Value } from "../../evaluate/values";
import { and, satisfiable } from "../../model/guard";
import type { TaskRecord } from "../tasks/task-record";
import { holdsTwo, watchedReply, withOneCall } from "./messages";
import { boundTools, isSerialModel } from "./model-options";
import { hasOneCall, mayCall, type Turn, writtenByHand } from "./turns";

/** What is seen of the models that a graph's nodes call. */
export class ModelSettings {
  private readonly turns: Turn[] = [];
  /** The model's message as hooks get it between the model and the tools. */
  private readonly reviews: Turn[] = [];
  /** The calls that a survey has reached, of which it knows more than the first reading. */
  private readonly surveyedCalls = new Set<ts.Node>();
  private readonly surveys = new Set<TaskRecord>();
  private runningTools = 0;
  private hasModel = false;

  /** Whether every model that can call tools calls one at a time. */
  get areSerial(): boolean {
    return this.allowOneCall(() => true);
  }

  /** Whether those that are given this tool do. */
  areSerialFor(tool: string): boolean {
    return this.surveyedCalls.size > 0 && this.allowOneCall((turn) => mayCall(turn, tool));
  }

  /** Takes note of a call into unknown code. Gives its result where that is to be followed. */
  noteCall(
    task: TaskRecord,
    model: Unknown,
    method: string | undefined,
    call: Call,
  ): Value | undefined {
    const { run, node, args } = call;
    if (isSurvey(task)) this.surveys.add(task);
    const isInvoked = method === "invoke" || method === "stream";
    // A step of a pipeline is called without a method.
    if (!isInvoked && (method !== undefined || ts.isNewExpression(node))) return undefined;
    const tools = boundTools(model);
    if (!isInvoked && !tools) return undefined;
    this.hasModel ||= this.runningTools === 0;
    const isSerial = [model, ...args.slice(1)].some((part) => isSerialModel(run, part));
    const reply = isSerial || tools ? this.noteTurn({ task, node, isSerial, tools }) : undefined;
    return method === "stream" ? undefined : reply;
  }

  /** Gives the model's message where it is to be followed. */
  noteTurn(turn: Omit<Turn, "when">): Value | undefined {
    const { task, node, isSerial } = turn;
    const { run } = task.reader;
    if (isSurvey(task)) this.surveyedCalls.add(node);
    if (this.runningTools > 0) return undefined;
    const reply = isSurvey(task) && !isSerial ? watchedReply(run) : undefined;
    this.turns.push({ ...turn, reply, when: reply ? run.fullPath : true });
    return reply;
  }

  /** The call of a hook that sees every message of the model before the tools do. */
  reviewing(task: TaskRecord, call: Call): Call {
    const { run, node } = call;
    const [given, ...others] = call.args;
    if (!given || !isSurvey(task)) return call;
    const reply = watchedReply(run);
    this.reviews.push({ task, node, when: true, isSerial: false, reply });
    const state = copyOf(run, given);
    putEntry(state, "messages", { when: true, value: listOf(run, [reply]) });
    return { run, node, args: [state, ...others] };
  }

  /** A model that a tool asks does not call the graph's tools. */
  insideTool(perform: () => Value): Value {
    this.runningTools++;
    try {
      return perform();
    } finally {
      this.runningTools--;
    }
  }

  private allowOneCall(matters: (turn: Turn) => boolean): boolean {
    if (this.reviews.some(hasOneCall)) return true;
    const byHand = [...this.surveys].flatMap(writtenByHand).filter(({ value }) => value.length > 0);
    // A list that is passed on whole is some model's, and so is one with an item for each call.
    const listed = byHand.filter(({ value }) => value.some(({ whole }) => !whole));
    if (listed.some(({ when, value }) => satisfiable(withOneCall(and(when, holdsTwo(value))))))
      return false;
    const turns = this.turns.filter(
      (turn) => (isSurvey(turn.task) || !this.surveyedCalls.has(turn.node)) && matters(turn),
    );
    if (turns.length > 0) return turns.every(hasOneCall);
    const areSingle = byHand.every(({ when, value }) => !satisfiable(and(when, holdsTwo(value))));
    return !this.hasModel && byHand.length > 0 && areSingle;
  }
}

/** Whether the task is run a second time, only to find its models. */
export function isSurvey(task: TaskRecord): boolean {
  return task.activity.eager && !task.reader.records.includes(task);
}
