import { useEffect, useState } from "preact/hooks";
import type { Timeline } from "../../server/src/ide/graph-view";

const STEP_MS = 550;
/** A long run goes faster, so that nobody waits for its finding. */
const RUN_MS = 4000;

export interface Playback {
  /** The step that is looked at; without one, the whole run is. */
  readonly step: number | undefined;
  readonly playing: boolean;
  readonly select: (step: number | undefined) => void;
  readonly play: () => void;
}

/** Steps through a run. The run of a finding plays by itself, up to the step where it happens. */
export function usePlayback({ steps, finding, findingStep }: Timeline<unknown>): Playback {
  const [state, setState] = useState<{ step?: number; until?: number }>({});
  const last = steps.length - 1;
  const step = state.step === undefined ? undefined : Math.min(state.step, last);
  const until = Math.min(state.until ?? 0, last);
  const playing = step !== undefined && step < until;

  useEffect(() => {
    const skipsMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (findingStep === undefined) setState({});
    else setState({ step: skipsMotion ? findingStep : 0, until: findingStep });
  }, [finding]);

  useEffect(() => {
    if (!playing) return undefined;
    const timer = setTimeout(
      () => setState({ step: step + 1, until }),
      Math.min(STEP_MS, RUN_MS / until),
    );
    return () => clearTimeout(timer);
  }, [playing, step, until]);

  return {
    step,
    playing,
    select: (chosen) => setState({ step: chosen }),
    play: () => setState({ step: step === undefined || step === last ? 0 : step, until: last }),
  };
}
