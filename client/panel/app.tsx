import type { VNode } from "preact";
import { send, reveal } from "./extension-link";
import { Findings } from "./findings";
import { GraphPane } from "./graph-pane";
import { IconButton } from "./icon";
import type { ToPanel, View, Visit } from "./messages";
import { highlightsOf } from "./run";
import { TimelinePane } from "./timeline-pane";
import { usePlayback } from "./use-playback";

export function App({ visit, view, notice }: ToPanel): VNode {
  return (
    <main class={notice ? "stale" : undefined}>
      <header class="title">
        {visit.parent && (
          <IconButton
            icon="back"
            title={`Back to ${visit.parent.graph.name}`}
            onClick={() => send({ kind: "leave" })}
          />
        )}
        <h1>
          <button title="Go to the graph's source" onClick={() => reveal(visit.graph.site)}>
            {visit.graph.name}
          </button>
        </h1>
        <span class="summary">{view?.summary}</span>
        <IconButton
          icon="graphs"
          title="Show another graph"
          onClick={() => send({ kind: "choose-graph" })}
        />
      </header>
      {notice && (
        <p class="notice" role="status">
          {notice}
        </p>
      )}
      {view && <Panes visit={visit} view={view} />}
    </main>
  );
}

function Panes({ visit, view }: { visit: Visit; view: View }): VNode {
  const playback = usePlayback(view.timeline);
  const finding = view.findings.find(({ id }) => id === visit.run.finding);
  const isChosen = finding !== undefined || (visit.run.picks ?? []).length > 0;
  return (
    <>
      <Findings view={view} chosen={finding} />
      <GraphPane view={view} highlights={highlightsOf(view.timeline, playback.step, finding)} />
      <TimelinePane view={view} playback={playback} finding={finding} isChosen={isChosen} />
    </>
  );
}
