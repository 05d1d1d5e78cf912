import type { ComponentChildren, JSX } from "preact";
import type { ModelVersion } from "../api/messages";
import { decimal, duration, scoreName, size, when } from "../format";
import { DataTable, Details } from "./DataTable";
import { Notice } from "./Notice";

interface Props {
  version: ModelVersion;
  /** Stands in for the plain list of scores. */
  scores?: ComponentChildren;
}

export function ModelCard({ version, scores }: Props): JSX.Element {
  const { card } = version;
  const settings = Object.entries(card?.settings ?? {}).sort();
  return (
    <section class="panel stack" aria-label="Model card">
      <div class="panel-head">
        <h2>
          Model card: {version.model}, version {version.version}
        </h2>
      </div>
      {card?.notes.map((note) => (
        <Notice>{note}</Notice>
      ))}
      <div class="halves">
        <div class="stack">
          {scores ?? (
            <DataTable
              label="Scores"
              rows={card?.scores ?? []}
              columns={[
                {
                  header: "On held-out data",
                  cell: (score) =>
                    `${scoreName(score.name)}${score.lowerIsBetter ? " (lower is better)" : ""}`,
                },
                { header: "Model", kind: "number", cell: (score) => <strong>{decimal(score.value)}</strong> },
                { header: "Baseline", kind: "number", cell: (score) => decimal(score.baseline) },
              ]}
            />
          )}
          {card?.baseline && <p class="muted">Baseline: {card.baseline}</p>}
        </div>
        <Details
          items={[
            ["Method", card?.method],
            ["Data", card?.data],
            ["Graph revision", card?.graphRevision],
            [
              "Trained",
              `${when(version.createTime)}, ${card?.automatic ? "automatically" : `for ${version.creator}`}`,
            ],
            ["Training took", card && `${duration(card.trainingSeconds)} on ${card.device}`],
            ["Seed", card?.seed],
            ["Size", size(Number(version.sizeBytes))],
          ]}
        />
      </div>
      <details>
        <summary>Settings and checksum</summary>
        <Details items={[...settings, ["SHA-256", <code>{version.sha256}</code>]]} />
      </details>
    </section>
  );
}
