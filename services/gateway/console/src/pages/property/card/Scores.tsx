import type { ComponentChildren, JSX } from "preact";
import type { Estimate, TargetReport } from "../../../api/messages";
import { Bar } from "../../../components/Bar";
import { DataTable } from "../../../components/DataTable";
import { Panel } from "../../../components/Panel";
import { type Point, Scatter } from "../../../components/Scatter";
import { count, decimal, figure, percent } from "../../../format";
import { ClusterKeys } from "./Clusters";

function estimated(estimate: Estimate | undefined, text: (value: number) => string): ComponentChildren {
  if (!estimate) return "–";
  return (
    <>
      <strong>{text(estimate.value)}</strong>
      <div class="muted small">
        {text(estimate.lower)} to {text(estimate.upper)}
      </div>
    </>
  );
}

export function Scores({
  report,
  chooser,
}: {
  report: TargetReport;
  chooser: ComponentChildren;
}): JSX.Element {
  const { target, parity, members } = report;
  const far = 2 * Math.max(...parity.map(({ measured }) => Math.abs(measured)));
  const slope = (factor: number): Point[] => [-far, far].map((x) => ({ x, y: factor * x }));
  return (
    <Panel
      title={`Scores for ${target}`}
      note="From heats that the scored model had not seen."
      controls={chooser}
    >
      <div class="halves">
        <Scatter
          title="Parity"
          x={`Measured ${target}`}
          y="Predicted"
          height={440}
          scale="same"
          points={parity.map(({ measured, predicted, cluster }) => ({
            x: measured,
            y: predicted,
            kind: cluster - 1,
          }))}
          lines={[
            { through: slope(1) },
            { through: slope(1.09), dashed: true },
            { through: slope(0.91), dashed: true },
          ]}
        >
          <ClusterKeys of={parity} />
          <span>dashed: ±9 %</span>
        </Scatter>
        <section>
          <h3>What the prediction is made of</h3>
          <DataTable
            label="Blend"
            rows={members}
            columns={[
              { header: "Member", cell: ({ name }) => name },
              { header: "Weight", kind: "number", cell: ({ weight }) => percent(weight) },
              { header: "", kind: "bar", cell: ({ weight }) => <Bar value={weight} all={[1]} /> },
              { header: "MAE alone", kind: "number", cell: ({ mae }) => figure(mae, 3) },
            ]}
          />
          <p class="muted small footnote">
            MAE is the mean absolute error, in the unit of {target}. Together they have{" "}
            {figure(report.scores[0]?.mae?.value, 3)}; always answering the mean, the baseline, has{" "}
            {figure(report.baselineMae, 3)}.
          </p>
        </section>
      </div>
      <section class="subsets">
        <h3>By cluster and grade, with 95 % confidence intervals</h3>
        <DataTable
          label="Scores by cluster and grade"
          rows={report.scores}
          marked={({ kind }) => kind === "overall"}
          columns={[
            { header: "Coils", cell: ({ kind, name }) => (kind === "overall" ? kind : `${kind} ${name}`) },
            { header: "Rows", kind: "number", cell: ({ rows }) => count(rows) },
            { header: "MAE", kind: "number", cell: ({ mae }) => estimated(mae, (value) => figure(value, 3)) },
            {
              header: "Baseline",
              kind: "number",
              cell: ({ kind }) => kind === "overall" && figure(report.baselineMae, 3),
            },
            { header: "R²", kind: "number", cell: ({ r2 }) => estimated(r2, (value) => decimal(value, 2)) },
            {
              header: "Within 9 %",
              kind: "number",
              cell: ({ within9Percent }) => estimated(within9Percent, percent),
            },
            { header: "In 90 % interval", kind: "number", cell: ({ coverage }) => percent(coverage) },
          ]}
        />
      </section>
    </Panel>
  );
}
