import type { JSX } from "preact";
import { Bar } from "../../../components/Bar";
import { type Column, DataTable } from "../../../components/DataTable";
import { TextField } from "../../../components/Fields";
import { chance, figure, when } from "../../../format";
import { amend, linkTo, useRoute } from "../../../shell/route";
import type { MachineRisk, Windows } from "../messages";

/** The windows in the page's link, and the field that sets them. */
export function useWindows(): [{ lengths: number[] }, JSX.Element] {
  const { within = "" } = useRoute().parameters;
  const lengths = within
    .split(/[\s;]+|,\s*/)
    .map(Number)
    .filter((length) => length > 0 && Number.isFinite(length));
  return [
    { lengths },
    <TextField
      label="Windows"
      placeholder="such as 10, 30, 60"
      value={within}
      onChange={(text) => amend({ within: text })}
    />,
  ];
}

export const lengthText = (length: number | undefined, windows: Windows | undefined): string =>
  `${figure(length, 3)} ${windows?.unit ?? ""}`.trim();

/** A model whose times are dates has a unit. */
const timeText = (time: string, windows: Windows | undefined): string => (windows?.unit ? when(time) : time);

export function Risk({ probability }: { probability: number | undefined }): JSX.Element {
  return (probability ?? 0) >= 0.5 ? (
    <strong class="attention-text">▲ {chance(probability)}</strong>
  ) : (
    <span>{chance(probability)}</span>
  );
}

function remainingText(
  { remaining, remainingLower, remainingUpper }: MachineRisk,
  windows?: Windows,
): string {
  if (remainingLower === undefined) return "";
  if (remaining === undefined) return `over ${lengthText(remainingLower, windows)}`;
  const upper = remainingUpper === undefined ? "or more" : `to ${figure(remainingUpper, 2)}`;
  return `${lengthText(Number(remaining.toPrecision(2)), windows)} (${figure(remainingLower, 2)} ${upper})`;
}

interface Props {
  model: string;
  machines: MachineRisk[];
  windows: Windows | undefined;
}

export function RiskTable({ model, machines, windows }: Props): JSX.Element {
  const { within } = useRoute().parameters;
  return (
    <DataTable
      label="Machines"
      rows={machines}
      columns={[
        {
          header: "Machine",
          cell: ({ machine, state, flags }) => (
            <>
              <a href={linkTo("failure/fleet", { model, machine, within })}>{machine}</a>{" "}
              {state !== "running" && <span class="badge strong">{state}</span>}
              <div class="muted small">{flags.join("; ")}</div>
            </>
          ),
        },
        { header: "Last reading", cell: ({ time }) => timeText(time, windows) },
        {
          header: "Health, of 100",
          cell: ({ health }) =>
            health !== undefined && (
              <div class="share">
                <span>{Math.round(health)}</span>
                <Bar value={health} all={[100]} />
              </div>
            ),
        },
        ...(windows?.lengths ?? []).map(
          (length, index): Column<MachineRisk> => ({
            header: `Fails within ${lengthText(length, windows)}`,
            kind: "number",
            cell: ({ probabilities }) => <Risk probability={probabilities[index]} />,
          }),
        ),
        { header: "Life left (80 % range)", kind: "number", cell: (risk) => remainingText(risk, windows) },
      ]}
    />
  );
}
