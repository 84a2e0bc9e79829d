import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { reveal, send } from "./extension-link";
import { Icon } from "./icon";
import type { View } from "./messages";

type Finding = View["findings"][number];

/** A chip for each finding, which plays its run, and one for what could not be followed. */
export function Findings({ view, chosen }: { view: View; chosen?: Finding }): VNode | null {
  const [showsGaps, setShowsGaps] = useState(false);
  if (view.findings.length + view.gaps.length === 0) return null;
  return (
    <section class="findings" aria-label="Findings">
      <div class="chips">
        {view.findings.map((finding) => (
          <button
            key={finding.id}
            class={`chip ${finding.severity}`}
            aria-pressed={finding === chosen}
            title={finding.message}
            onClick={() =>
              send({ kind: "run", run: finding === chosen ? {} : { finding: finding.id } })
            }
          >
            <Icon name={finding.severity} />
            <b>{(finding.fields.length > 0 ? finding.fields : finding.nodes).join(", ")}</b>
            <span class="muted">{finding.rule}</span>
          </button>
        ))}
        {view.gaps.length > 0 && (
          <button
            class="chip warning"
            aria-expanded={showsGaps}
            onClick={() => setShowsGaps(!showsGaps)}
          >
            <Icon name="unknown" />
            {view.gaps.length} not followed
          </button>
        )}
      </div>
      <div class="details" aria-live="polite">
        {chosen && (
          <p class={`detail ${chosen.severity}`}>
            <Sentence text={chosen.message} /> <SourceLink place={chosen.place} />{" "}
            <button class="link" onClick={() => send({ kind: "explain", rule: chosen.rule })}>
              About this rule
            </button>
          </p>
        )}
        {showsGaps &&
          view.gaps.map(({ hides, node, reason, place }, index) => (
            <p key={index} class="detail warning">
              Unknown {hides}
              {node !== undefined && (
                <>
                  {" "}
                  of <code>{view.nodes.find(({ id }) => id === node)?.label ?? node}</code>
                </>
              )}
              : <Sentence text={reason} />. <SourceLink place={place} />
            </p>
          ))}
      </div>
    </section>
  );
}

/** Plain text in which names stand in backticks. */
function Sentence({ text }: { text: string }): VNode {
  return (
    <>
      {text
        .split("`")
        .map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </>
  );
}

function SourceLink({ place }: { place: View["place"] }): VNode {
  return (
    <button class="link" onClick={() => reveal(place)}>
      Go to source
    </button>
  );
}
