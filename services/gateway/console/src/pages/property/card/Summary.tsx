import type { JSX } from "preact";
import type { ModelVersion } from "../../../api/messages";
import { DataTable } from "../../../components/DataTable";
import { ModelCard } from "../../../components/ModelCard";
import { decimal, figure, percent } from "../../../format";
import { detailsOf } from "../ModelPage";

export function Summary({ version }: { version: ModelVersion }): JSX.Element {
  const scores = (
    <DataTable
      label="Scores"
      rows={detailsOf(version).targets}
      columns={[
        { header: "On held-out heats", cell: ({ target }) => target },
        {
          header: "MAE",
          kind: "number",
          cell: ({ scores: [all] }) => <strong>{figure(all?.mae?.value, 3)}</strong>,
        },
        { header: "Baseline", kind: "number", cell: ({ baselineMae }) => figure(baselineMae, 3) },
        { header: "R²", kind: "number", cell: ({ scores: [all] }) => decimal(all?.r2?.value) },
        { header: "In 90 % interval", kind: "number", cell: ({ scores: [all] }) => percent(all?.coverage) },
      ]}
    />
  );
  return <ModelCard version={version} scores={scores} />;
}
