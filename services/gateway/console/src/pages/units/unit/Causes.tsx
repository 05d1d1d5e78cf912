import type { JSX } from "preact";
import { Bar } from "../../../components/Bar";
import { DataTable } from "../../../components/DataTable";
import { Notice } from "../../../components/Notice";
import { chance, figure, nameOf } from "../../../format";
import type { CauseRanking, UnitCause } from "../messages";

export function Causes({ ranking }: { ranking: CauseRanking }): JSX.Element {
  const { causes, defect, signsRead, notes } = ranking;
  const isBlind = signsRead === 0 && causes.every(({ evidence }) => evidence.length === 0);
  return (
    <>
      {isBlind && (
        <Notice>
          No reading of this unit speaks for or against a cause, so this order is the same for every unit.
          Give the causes signs with limits, or confirm causes as they are found.
        </Notice>
      )}
      {notes.map((note) => (
        <Notice tone="attention">{note}</Notice>
      ))}
      <DataTable
        label={`Causes of ${defect}`}
        rows={causes}
        first={3}
        columns={[
          { header: "Cause", cell: (cause) => <Cause cause={cause} /> },
          {
            header: "Probability",
            kind: "number",
            cell: ({ probability, prior }) => (
              <>
                <strong>{chance(probability)}</strong>
                <Bar value={probability} all={[1]} />
                <div class="muted small">usually {Math.round(100 * prior)}&nbsp;%</div>
              </>
            ),
          },
        ]}
      />
    </>
  );
}

function Cause({ cause }: { cause: UnitCause }): JSX.Element {
  const { behind, evidence, notMeasured, remedies } = cause;
  return (
    <>
      <strong>{nameOf(cause)}</strong>
      {behind.map((reason) => ` ← ${reason}`)}
      <ul class="evidence small">
        {evidence.map(({ reading, value, finding, factor }) => (
          <li class={factor >= 1 ? "" : "muted"}>
            <span>{factor >= 1 ? "For" : "Against"}</span>
            <span>
              {reading} is {figure(value)}, {finding}{" "}
              <span class="muted whole">(odds ×{figure(factor, 2)})</span>
            </span>
          </li>
        ))}
        {notMeasured.length > 0 && (
          <li class="muted">
            <span>Not read</span> <span>{notMeasured.join(", ")}</span>
          </li>
        )}
        {remedies.length > 0 && (
          <li>
            <span>Remedy</span> <span>{remedies.join("; ")}</span>
          </li>
        )}
      </ul>
    </>
  );
}
