import { useEffect, useState } from "preact/hooks";
import type { Timeline } from "../../server/src/ide/graph-view";

const STEP_MS = 550;

export interface Playback {
  /** The step that is looked at; without one, the whole run is. */
  readonly step: number | undefined;
  readonly playing: boolean;
  readonly select: (step: number | undefined) => void;
  readonly play: () => void;
}

/** Steps through a run. The run of a finding plays by itself when it arrives. */
export function usePlayback(timeline: Timeline<unknown>): Playback {
  const [state, setState] = useState<{ step?: number; playing?: boolean }>({});
  const last = timeline.steps.length - 1;
  const step = state.step === undefined ? undefined : Math.min(state.step, last);
  const playing = state.playing === true && step !== undefined && step < last;

  useEffect(() => {
    const skipsMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (timeline.finding === undefined) setState({});
    else setState(skipsMotion ? { step: last } : { step: 0, playing: true });
  }, [timeline.finding]);

  useEffect(() => {
    if (!playing) return undefined;
    const timer = setTimeout(() => setState({ step: step + 1, playing: step + 1 < last }), STEP_MS);
    return () => clearTimeout(timer);
  }, [playing, step, last]);

  return {
    step,
    playing,
    select: (chosen) => setState({ step: chosen }),
    play: () => setState({ step: step === undefined || step === last ? 0 : step, playing: true }),
  };
}
