import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { moveFocus } from "./arrow-keys";
import { send } from "./extension-link";

import { Icon, IconButton } from "./icon";
import type { View } from "./messages";
import { TimelineLegend } from "./timeline-legend";
import { TimelineTable } from "./timeline-table";
import type { Playback } from "./use-playback";

interface Props {
  readonly view: View;
  readonly playback: Playback;
  readonly finding?: View["findings"][number];
  /** Whether the user chose this run, by a finding or a route. */
  readonly isChosen: boolean;
}

export function TimelinePane({ view, playback, finding, isChosen }: Props): VNode {
  const [isOpen, setOpen] = useState(true);
  const scroller = useRef<HTMLDivElement>(null);
  const { timeline } = view;

  useEffect(() => {
    for (const selector of ["tr.concerned > th", "thead th.current"]) {
      scroller.current
        ?.querySelector(selector)
        ?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }, [playback.step, finding?.id]);

  return (
    <section class="timeline" aria-label="Timeline">
      <header>
        <h2>
          <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Icon name={isOpen ? "expand" : "enter"} />
            Timeline
          </button>
        </h2>
        <span class="trace" title={timeline.trace}>
          {timeline.trace}
        </span>
        {isChosen && (
          <IconButton
            icon="reset"
            title="Back to the longest run"
            onClick={() => send({ kind: "run", run: {} })}
          />
        )}
        <IconButton
          icon={playback.playing ? "pause" : "play"}
          title={playback.playing ? "Pause" : "Play this run"}
          onClick={playback.playing ? () => playback.select(playback.step) : playback.play}
        />
      </header>
      {isOpen && (
        <>
          <div
            class="scroller"
            ref={scroller}
            onKeyDown={(event) =>
              event.target instanceof HTMLSelectElement || moveFocus(event, "button, select")
            }
          >
            <TimelineTable view={view} playback={playback} concerned={finding?.fields ?? []} />
          </div>
          <footer>
            <TimelineLegend view={view} />
          </footer>
        </>
      )}
    </section>
  );
}
