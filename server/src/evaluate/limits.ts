/** Budgets of the evaluator. Past one, a value is unknown and the graph says so. */
export const LIMITS = {
  /** Expressions evaluated for one module, one entry into a function, or one task. */
  steps: 300_000,
  /** Expressions evaluated for all the graphs of one file. */
  stepsPerFile: 2_000_000,
  /** Steps for a task's call whose result is not part of what the caller returns. */
  stepsPerHelper: 5_000,
  /** The same, once the task has used `stepsForHelpers`. */
  stepsPerLateHelper: 1_000,
  stepsForHelpers: 40_000,
  /** Steps for a caller that is entered only to see what it passes on. */
  stepsPerCaller: 20_000,
  /** Steps for one file after which no further caller is entered. */
  stepsForCallers: 400_000,
  /** Tests in one condition. A larger one counts as undecided. */
  conditionSize: 48,
  /** Turns of one loop. */
  turns: 20_000,
  /** Turns of a loop that run-time data can leave early. */
  uncertainTurns: 16,
  /** Calls within calls. */
  callDepth: 60,
  /** Instances of one class, each made while the last is. */
  selfConstruction: 5,
  /** Expressions within expressions, across calls. A chain of method calls counts once. */
  nesting: 600,
  /** Items of a list, and characters of a string, that are kept one by one. */
  size: 20_000,
  /** Results of one arithmetic or string operation that are kept apart. */
  combinations: 64,
  /** Nodes, and edges, of one graph. */
  nodes: 2_500,
  edges: 10_000,
  /** Different graphs that are compiled from one builder. */
  variants: 50,
  /** Callers of one function whose arguments are used. */
  callers: 100,
} as const;
