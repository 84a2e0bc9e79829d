import { setImmediate } from "node:timers/promises";

/** Lets waiting messages be handled, then tells whether the work is still wanted. */
export type Pause = () => Promise<boolean>;

/** Work that starts once things are quiet, and is given up at its next pause when they are not. */
export class Debouncer {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly delayMs: number,
    private readonly work: (pause: Pause) => Promise<void> | void,
  ) {}

  restart(): void {
    clearTimeout(this.timer);
    const timer = setTimeout(() => void this.work(pause), this.delayMs);
    const pause: Pause = async () => (await yieldToMessages()) && this.timer === timer;
    this.timer = timer;
  }
}

export const yieldToMessages: Pause = async () => {
  // A message takes a few turns of the event loop to be read, decoded and dispatched.
  for (let turn = 0; turn < 4; turn++) await setImmediate();
  return true;
};
