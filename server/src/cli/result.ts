export const EXIT = { clean: 0, findings: 1, trouble: 2 } as const;

export interface Result {
  /** For standard output, without the last line break. */
  readonly output: string;
  /** Whether there are findings at or above `--fail-on`. */
  readonly failed?: boolean;
}

/** A mistake that the user can put right. Its message is one line, shown without a stack trace. */
export class CommandError extends Error {}
