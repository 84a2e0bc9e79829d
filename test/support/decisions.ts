import { library, type Version } from "./library";

/**
 * Functions that a test program declares without a body. The analyser cannot know what they
 * return, and an `Explorer` tries their results on the library. Each takes a label for its place.
 */
export const DECLARATIONS = new Map([
  ["decide", "(label: string): boolean"],
  ["again", "(label: string): boolean"],
  ["oneOf", "(label: string, ...options: string[]): string"],
  ["amount", "(label: string): number"],
  ["listOf", "(label: string): string[]"],
  ["attempt", "(label: string): Promise<void>"],
  ["toolCalls", "(label: string, ...tools: string[]): { id: string; name: string; args: {} }[]"],
  ["modelFor", "(label: string, ...onlyTools: string[]): any"],
]);

/** What `attempt` rejects with. */
class PlannedFailure extends Error {}

/** Whether a run failed only because calls of `attempt` did. */
export function isPlanned(error: unknown): boolean {
  return error instanceof AggregateError
    ? error.errors.every(isPlanned)
    : error instanceof PlannedFailure;
}

/** The choices tried so far, as a tree. */
interface Fork {
  readonly next: Map<string, Fork>;
  width: number;
  exhausted: boolean;
}

const MAX_LAPS = 3;
const MAX_CALLS = 3;
const MAX_CHOICES = 200;

/** Gives a program other decisions in every run, at random and never the same ones twice. */
export class Explorer {
  readonly globals: Record<string, unknown>;
  /** `ChatOpenAI`, whose replies are decisions too. */
  readonly packages: ReadonlyMap<string, unknown>;
  private readonly root = newFork();
  private path = [this.root];
  private leanings = new Map<string, number>();
  private firmness = 0;
  private laps = 0;
  private calls = 0;

  constructor(
    private readonly random: () => number,
    version?: Version,
    mostLaps = MAX_LAPS,
  ) {
    const decide = (label: string) => this.choose(label, 2) === 1;
    this.globals = {
      decide,
      again: (label: string) => this.laps < mostLaps && decide(label) && ++this.laps > 0,
      oneOf: (label: string, ...options: string[]) => options[this.choose(label, options.length)],
      amount: (label: string) => [0, 3, 7][this.choose(label, 3)],
      listOf: (label: string) => ["a", "b", "c"].slice(0, this.choose(label, 4)),
      attempt: async (label: string) => {
        if (decide(label)) throw new PlannedFailure(label);
      },
      toolCalls: (label: string, ...tools: string[]) => this.toolCalls(label, tools, MAX_CALLS),
      modelFor: (label: string, ...onlyTools: string[]) => this.model(label, onlyTools, version),
    };
    const model = () => this.model("openai", [], version);
    function ChatOpenAI({ modelKwargs }: { modelKwargs?: object } = {}) {
      return model().bindTools([], modelKwargs);
    }
    this.packages = new Map([["@langchain/openai", { ChatOpenAI }]]);
  }

  /** Whether every combination of decisions has been run. */
  get exhausted(): boolean {
    return this.root.exhausted;
  }

  async run<T>(action: () => Promise<T>): Promise<T> {
    this.path = [this.root];
    // A rare conflict needs one place to decide alike lap after lap, or differently in each task.
    this.leanings = new Map();
    this.firmness = this.random();
    this.laps = 0;
    const result = await action();
    this.path.at(-1)!.exhausted = true;
    for (const fork of this.path.toReversed().slice(1)) {
      const tried = [...fork.next.values()];
      fork.exhausted = tried.length >= fork.width && tried.every((next) => next.exhausted);
    }
    return result;
  }

  /** A whole number below `width`. */
  choose(label: string, width: number): number {
    if (this.path.length > MAX_CHOICES) return 0;
    const draw = () => Math.floor(this.random() * width);
    if (!this.leanings.has(label)) this.leanings.set(label, draw());
    const wanted = this.random() < this.firmness ? this.leanings.get(label)! : draw();
    const fork = this.path.at(-1)!;
    const inTurn = Array.from({ length: width }, (_, offset) => (wanted + offset) % width);
    const choice = inTurn.find((option) => !fork.next.get(`${label} ${option}`)?.exhausted) ?? 0;
    const next = fork.next.get(`${label} ${choice}`) ?? newFork();
    fork.width = width;
    fork.next.set(`${label} ${choice}`, next);
    this.path.push(next);
    return choice;
  }

  private toolCalls(label: string, tools: readonly string[], most: number): unknown[] {
    const count = tools.length === 0 ? 0 : this.choose(label, most + 1);
    return Array.from({ length: count }, (_, index) => ({
      id: `call_${++this.calls}`,
      name: tools[this.choose(`${label} tool ${index}`, tools.length)],
      args: {},
    }));
  }

  /** A value of a Zod 4 schema that is made of objects, lists, enums and strings. */
  private sample(label: string, schema: any): unknown {
    if (schema.shape) {
      const fields = Object.entries(schema.shape);
      return Object.fromEntries(
        fields.map(([key, it]) => [key, this.sample(`${label} ${key}`, it)]),
      );
    }
    if (schema.element) {
      const length = this.choose(label, 3);
      return Array.from({ length }, (_, index) => this.sample(`${label} ${index}`, schema.element));
    }
    return schema.options?.[this.choose(label, schema.options.length)] ?? label;
  }

  /** A chat model that answers a question with one turn of tool calls, and their results with text. */
  private model(label: string, onlyTools: readonly string[], version?: Version): any {
    const { BaseChatModel } = library("@langchain/core/language_models/chat_models", version);
    const { AIMessage } = library("@langchain/core/messages", version);
    const callsTo = (tools: string[], most: number) => this.toolCalls(label, tools, most);
    const sample = (schema: any) => this.sample(label, schema);
    class Model extends BaseChatModel {
      constructor(
        readonly tools: string[] = [],
        readonly mostCalls = MAX_CALLS,
      ) {
        super({});
      }
      _llmType() {
        return "explored";
      }
      bindTools(tools: { name: string }[], options?: { parallel_tool_calls?: boolean }) {
        const names = tools
          .map(({ name }) => name)
          .filter((name) => onlyTools.length === 0 || onlyTools.includes(name));
        return new Model(names, options?.parallel_tool_calls === false ? 1 : this.mostCalls);
      }
      withStructuredOutput(schema: any) {
        return { invoke: async () => sample(schema) };
      }
      async _generate(messages: any[]) {
        const answered = messages.at(-1)?._getType() === "tool";
        const tool_calls = answered ? [] : callsTo(this.tools, this.mostCalls);
        return { generations: [{ text: "", message: new AIMessage({ content: "", tool_calls }) }] };
      }
    }
    return new Model();
  }
}

/** Numbers from 0 up to 1, the same ones for the same seed. */
export function seededRandom(seed: number | string): () => number {
  let state = 0;
  for (const letter of String(seed)) state = Math.imul(state ^ letter.charCodeAt(0), 0x01000193);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

function newFork(): Fork {
  return { next: new Map(), width: 0, exhausted: false };
}
