import type { JSX } from "preact";
import type { RouterReport } from "../../../api/messages";
import { DataTable } from "../../../components/DataTable";
import { Panel } from "../../../components/Panel";
import { Mark, type Point, Scatter } from "../../../components/Scatter";
import { count, counted, figure, percent } from "../../../format";

const ClusterKey = ({ number }: { number: number }): JSX.Element => (
  <span class="whole">
    <Mark kind={number - 1} /> cluster {number}
  </span>
);

export function ClusterKeys({ of }: { of: { cluster: number }[] }): JSX.Element {
  const numbers = [...new Set(of.map(({ cluster }) => cluster))].sort((a, b) => a - b);
  return (
    <>
      {numbers.map((number) => (
        <ClusterKey number={number} />
      ))}
    </>
  );
}

function Trials({
  title,
  y,
  points,
  chosen,
}: {
  title: string;
  y: string;
  points: Point[];
  chosen: number;
}): JSX.Element | null {
  if (points.length < 2) return null;
  const ys = points.map((point) => point.y);
  const upright = [Math.min(...ys), Math.max(...ys)].map((end) => ({ x: chosen, y: end }));
  return (
    <Scatter
      title={title}
      x={`Clusters (dashed: the ${chosen} chosen)`}
      y={y}
      height={190}
      scale="count"
      points={points}
      lines={[{ through: points }, { through: upright, dashed: true }]}
    />
  );
}

export function Clusters({ router }: { router: RouterReport }): JSX.Element {
  const { clusters, trials, map, explainedVariance, hierarchicalAgreement } = router;
  const elements = Object.keys(clusters[0]?.centre ?? {}).sort();
  const component = (index: number): string =>
    `Component ${index + 1} (${percent(explainedVariance[index])} of the variance)`;
  const agreement =
    hierarchicalAgreement === undefined
      ? ""
      : ` Hierarchical clustering agrees on ${percent(hierarchicalAgreement)} of the coils.`;
  const most = Math.max(...trials.map(({ squaredError }) => squaredError));
  return (
    <Panel
      title="Clusters"
      note={
        elements.length > 0
          ? `${counted(clusters.length, "cluster")} by composition.${agreement}`
          : "Without elements, all coils are one cluster."
      }
    >
      {map.length > 0 && (
        <div class="halves">
          <Scatter
            title="Map of the compositions"
            x={component(0)}
            y={component(1)}
            height={400}
            points={map.map(({ x, y, cluster }) => ({ x, y, kind: cluster - 1 }))}
          >
            <ClusterKeys of={map} />
          </Scatter>
          <div class="stack">
            <Trials
              title="Elbow"
              y="Squared error, %"
              chosen={clusters.length}
              points={trials.map((trial) => ({ x: trial.clusters, y: (100 * trial.squaredError) / most }))}
            />
            <Trials
              title="Silhouette"
              y="Mean silhouette"
              chosen={clusters.length}
              points={trials.flatMap(({ clusters: x, silhouette: y }) => (y === undefined ? [] : [{ x, y }]))}
            />
          </div>
        </div>
      )}
      <DataTable
        label="Grades per cluster"
        rows={clusters}
        columns={[
          { header: "Cluster", cell: ({ number }) => <ClusterKey number={number} /> },
          { header: "Rows", kind: "number", cell: ({ rows }) => count(rows) },
          {
            header: "Grades",
            cell: ({ grades }) =>
              Object.entries(grades)
                .sort(([, a], [, b]) => b - a)
                .map(([grade, rows]) => `${grade} (${count(rows)})`)
                .join(", ") || "–",
          },
        ]}
      />
      {elements.length > 0 && (
        <DataTable
          label="Centres"
          rows={clusters}
          columns={[
            { header: "Centre of", cell: ({ number }) => <ClusterKey number={number} /> },
            ...elements.map((name) => ({
              header: name,
              kind: "number" as const,
              cell: ({ centre }: (typeof clusters)[number]) => figure(centre[name], 2),
            })),
          ]}
        />
      )}
    </Panel>
  );
}
