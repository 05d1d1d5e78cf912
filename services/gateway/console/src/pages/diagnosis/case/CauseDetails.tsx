import type { JSX } from "preact";
import { Bar } from "../../../components/Bar";
import { DataTable, Details } from "../../../components/DataTable";
import { Panel } from "../../../components/Panel";
import { chance, decimal, signed } from "../../../format";
import type { Diagnosis, RankedCause } from "../messages";

export function CauseDetails({ ranked, stale }: { ranked: RankedCause; stale: boolean }): JSX.Element {
  const { cause, evidence, path, probability } = ranked;
  const weights = evidence.map(({ weight }) => weight);
  return (
    <Panel title={`About “${cause?.name}”`} note={chance(probability)} stale={stale}>
      <Details
        items={[
          ["Repair", cause?.repairs.length ? cause.repairs.map((repair) => <div>{repair}</div>) : ""],
          ["Part", cause?.partPath.join(" › ")],
          ["Fault class", cause?.faultClass],
          ["Can come from", cause?.causedBy.join(", ")],
          ["Strongest path", path.join(" → ")],
        ]}
      />
      {evidence.length === 0 ? (
        <p class="muted">
          Evidence is given for the five likeliest causes, where an observation bears on them.
        </p>
      ) : (
        <DataTable
          label="Evidence"
          rows={evidence}
          first={8}
          columns={[
            { header: "Evidence", cell: ({ sign, value }) => `${sign}: ${value}` },
            { header: "Speaks", cell: ({ weight }) => (weight > 0 ? "for" : "against") },
            { header: "Log-odds", kind: "number", cell: ({ weight }) => signed(weight, 2) },
            { header: "", kind: "bar", cell: ({ weight }) => <Bar value={weight} all={weights} /> },
          ]}
        />
      )}
    </Panel>
  );
}

export function SimilarCases({ answer, stale }: { answer: Diagnosis; stale: boolean }): JSX.Element | null {
  if (answer.similar.length === 0) return null;
  return (
    <Panel
      title="Similar past cases"
      note="Recorded. Compared on the signs that were observed."
      stale={stale}
    >
      <DataTable
        label="Similar past cases"
        rows={answer.similar}
        columns={[
          { header: "Case", cell: ({ id }) => id },
          { header: "Confirmed cause", cell: ({ causes }) => causes.join(", ") },
          { header: "Cosine", kind: "number", cell: ({ cosine }) => decimal(cosine, 2) },
        ]}
      />
    </Panel>
  );
}
