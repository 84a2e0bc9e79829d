import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Location } from "vscode-languageclient";
import type { Cell, StepView } from "../../server/src/ide/graph-view";
import { reveal, send } from "./extension-link";
import type { View } from "./messages";
import { rowsOf, runWithPick, shownWrites } from "./run";
import type { Playback } from "./use-playback";

interface Props {
  readonly view: View;
  readonly playback: Playback;
  /** The fields of the chosen finding. */
  readonly concerned: readonly string[];
}

type LabelOf = (node: string) => string;

const MOST_LINES = 4;

/** A column for each step and a row for each field. */
export function TimelineTable({ view, playback, concerned }: Props): VNode {
  const { steps } = view.timeline;
  const labels = new Map(view.nodes.map(({ id, label }) => [id, label]));
  const labelOf: LabelOf = (node) => labels.get(node) ?? node;
  const tenseOf = (index: number): string =>
    playback.step === undefined || index < playback.step
      ? ""
      : index === playback.step
        ? "current"
        : "future";

  return (
    <table>
      <thead>
        <tr>
          <td />
          {steps.map((step, index) => (
            <th key={index} scope="col" class={tenseOf(index)}>
              <button
                class="step"
                title={`Show step ${index} in the graph`}
                aria-pressed={index === playback.step}
                onClick={() => playback.select(index === playback.step ? undefined : index)}
              >
                <span class="step-badge">{index}</span>
                <Tasks step={step} labelOf={labelOf} />
              </button>
              {step.choices.map(({ id, node, options, picked }) => (
                <select
                  key={id}
                  title={`Route after ${labelOf(node)}`}
                  value={picked}
                  onChange={({ currentTarget }) =>
                    send({
                      kind: "run",
                      run: runWithPick(view.timeline, index, {
                        choice: id,
                        option: currentTarget.value,
                      }),
                    })
                  }
                >
                  {picked === "" && (
                    <option value="" disabled>
                      Go on…
                    </option>
                  )}
                  {options.map((option) => (
                    <option key={option.id} value={option.id}>
                      → {option.label}
                    </option>
                  ))}
                </select>
              ))}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rowsOf(view.fields, view.timeline).map(([row, field]) => (
          <tr key={field.name} class={concerned.includes(field.name) ? "concerned" : undefined}>
            <th scope="row">
              <button
                class="field"
                title={`${field.name}: ${field.channel}`}
                onClick={() => reveal(field.place)}
              >
                <span>{field.name}</span>
                <span class="hint">{field.hint}</span>
              </button>
            </th>
            {steps.map(({ cells }, index) => {
              const cell = cells[row];
              return (
                cell && (
                  <FieldCell key={index} cell={cell} tense={tenseOf(index)} labelOf={labelOf} />
                )
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The header stays in view, so a wide step must not make it as high as the pane. */
function Tasks({ step, labelOf }: { step: StepView<Location>; labelOf: LabelOf }): VNode {
  const names = step.tasks.map(({ node, many }) => counted(labelOf(node), many));
  const shown = firstLinesOf(names);
  return (
    <span class="tasks" title={names.join("\n")}>
      {shown.map((name, index) => (
        <span key={index}>{name}</span>
      ))}
      {shown !== names && <span class="muted">and {names.length - shown.length} more</span>}
    </span>
  );
}

function FieldCell({
  cell,
  tense,
  labelOf,
}: {
  cell: Cell<Location>;
  tense: string;
  labelOf: LabelOf;
}): VNode {
  const { effect, checkpoint, description, writes } = cell;
  const [showsAll, setShowsAll] = useState(false);
  const all = shownWrites(cell);
  const shown = showsAll ? all : firstLinesOf(all);
  return (
    <td
      class={`${effect} holds-${checkpoint} ${tense}`}
      title={description}
      aria-description={description}
    >
      <div class="marks">
        {shown.map((write, index) => (
          <button
            key={index}
            class={[
              `write ${effect === "dropped" && !write.dropped ? "written" : effect}`,
              write.dropped && "dropped",
              write.hidden && "hidden",
              write.conditional && "conditional",
            ]
              .filter(Boolean)
              .join(" ")}
            tabIndex={-1}
            onClick={() => reveal(write.place)}
          >
            {counted(labelOf(write.node), write.many)}
          </button>
        ))}
        {shown !== all && (
          <button class="link" tabIndex={-1} onClick={() => setShowsAll(true)}>
            and {all.length - shown.length} more
          </button>
        )}
        {writes.length === 0 && (effect === "initial" || effect === "expired") && (
          <span class={`mark ${effect}`} />
        )}
      </div>
    </td>
  );
}

/** All of them, or so few that a line is left to count the rest. */
function firstLinesOf<Line>(lines: readonly Line[]): readonly Line[] {
  return lines.length > MOST_LINES ? lines.slice(0, MOST_LINES - 1) : lines;
}

function counted(label: string, many: boolean): string {
  return many ? `${label} ×2` : label;
}
