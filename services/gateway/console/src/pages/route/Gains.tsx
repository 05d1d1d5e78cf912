import type { JSX } from "preact";
import { DataTable } from "../../components/DataTable";
import { Panel } from "../../components/Panel";
import { count, signed } from "../../format";
import { type Fork, type RouteCard, titleOf } from "./models";

type Gain = Fork["gain"];

/** On one scale with `all`, which includes zero. */
function Interval({ gain, all }: { gain: Gain; all: Gain[] }): JSX.Element {
  const ends = [0, ...all.flatMap((other) => [other?.lower ?? 0, other?.upper ?? 0])];
  const least = Math.min(...ends);
  const at = (value = 0): string => `${4 + (92 * (value - least)) / (Math.max(...ends) - least || 1)}%`;
  return (
    <svg class="interval" aria-hidden="true">
      <line class="zero" x1={at(0)} x2={at(0)} y2="20" />
      <line x1={at(gain?.lower)} x2={at(gain?.upper)} y1="10" y2="10" />
      <circle cx={at(gain?.value)} cy="10" r="4" />
    </svg>
  );
}

export function Gains({ card }: { card: RouteCard }): JSX.Element {
  const forks = card.forks.map((fork) => ({
    name: titleOf(fork),
    gain: fork.gain,
    verdict: fork.gainShown ? "rules in use" : <span class="attention-text">▲ not enough evidence</span>,
  }));
  const rows = forks.length > 1 ? [...forks, { name: "All forks", gain: card.gain, verdict: "" }] : forks;
  const all = rows.map(({ gain }) => gain);
  return (
    <Panel
      title="Gain over current practice"
      note={`In ${card.outcome}, for each unit, on held-out units. Above zero is better.`}
    >
      <DataTable
        label="Gains"
        rows={rows}
        columns={[
          { header: "Where", cell: ({ name }) => name },
          { header: "Gain", kind: "number", cell: ({ gain }) => <strong>{signed(gain?.value)}</strong> },
          {
            header: "95 % interval",
            kind: "number",
            cell: ({ gain }) => `${signed(gain?.lower)} to ${signed(gain?.upper)}`,
          },
          { header: "Against zero", kind: "bar", cell: ({ gain }) => <Interval gain={gain} all={all} /> },
          {
            header: "Effective sample",
            kind: "number",
            cell: ({ gain }) => count(Math.round(gain?.effectiveUnits ?? 0)),
          },
          { header: "Advice", cell: ({ verdict }) => verdict },
        ]}
      />
    </Panel>
  );
}
