import type { ComponentChildren, JSX } from "preact";
import type { ColumnRole, FeatureGraph, TargetReport } from "../../../api/messages";
import { Bar } from "../../../components/Bar";
import { DataTable } from "../../../components/DataTable";
import type { Drawing, PictureNode } from "../../../components/drawing";
import { SelectField } from "../../../components/Fields";
import { Panel } from "../../../components/Panel";
import { Picture } from "../../../components/Picture";
import { decimal, figure } from "../../../format";
import { amend, useRoute } from "../../../shell/route";

export function Inputs({
  report,
  chooser,
}: {
  report: TargetReport;
  chooser: ComponentChildren;
}): JSX.Element {
  const all = report.importances.map(({ permutation }) => permutation);
  const digits = Math.max(...all) < 10 ? 3 : 2;
  return (
    <div class="halves close">
      <Panel title={`What ${report.target} depends on`} controls={chooser}>
        <DataTable
          label="Importances"
          rows={report.importances}
          first={20}
          columns={[
            {
              header: "Input",
              cell: ({ input, dropped }) => (
                <>
                  {input} {dropped && <span class="badge">dropped</span>}
                </>
              ),
            },
            {
              header: "MAE rises by",
              kind: "number",
              cell: ({ permutation }) => decimal(permutation, digits),
            },
            { header: "", kind: "bar", cell: ({ permutation }) => <Bar value={permutation} all={all} /> },
            { header: "Pearson r", kind: "number", cell: ({ pearson }) => decimal(pearson, 2) },
          ]}
        />
        <p class="muted small">
          The rise is what shuffling that input alone costs. The graph networks do without a dropped input.
        </p>
      </Panel>
      <Graph graphs={report.graphs} />
    </div>
  );
}

const across = 4;

/** The process steps wind down in their order; below them are the metallurgy variables, then the elements. */
function drawingOf({ nodes, edges }: FeatureGraph, linked: Set<number>): Drawing {
  const named = (test: (role: ColumnRole) => boolean): string[] =>
    nodes.filter(({ role }, index) => linked.has(index) && test(role)).map(({ name }) => name);
  const steps = named((role) => role !== "COLUMN_ROLE_ELEMENT" && role !== "COLUMN_ROLE_METALLURGY");
  const below = Math.ceil(steps.length / across);
  const band = (role: ColumnRole, row: number, kind: PictureNode["kind"]): PictureNode[] =>
    named((other) => other === role).map((name, index, { length }) => ({
      name,
      label: name,
      kind,
      cell: [((index + 0.5) * across) / length - 0.5, row],
    }));
  return {
    shape: "grid",
    nodes: [
      ...steps.map((name, index): PictureNode => {
        const row = Math.floor(index / across);
        return { name, label: name, cell: [row % 2 ? across - 1 - (index % across) : index % across, row] };
      }),
      ...band("COLUMN_ROLE_METALLURGY", below + 0.5, "focus"),
      ...band("COLUMN_ROLE_ELEMENT", below + 3, "root"),
    ],
    edges: edges.map(({ one, other }) => ({ from: nodes[one]?.name ?? "", to: nodes[other]?.name ?? "" })),
  };
}

function Graph({ graphs }: { graphs: FeatureGraph[] }): JSX.Element | null {
  const { cluster } = useRoute().parameters;
  const graph = graphs.find((other) => String(other.cluster) === cluster) ?? graphs[0];
  if (!graph) return null;
  const linked = new Set(graph.edges.flatMap(({ one, other }) => [one, other]));
  const loose = graph.nodes.filter((_, index) => !linked.has(index)).map(({ name }) => name);
  const drawing = drawingOf(graph, linked);
  const candidates = Object.entries(graph.candidateMae).sort(([, a], [, b]) => a - b);
  return (
    <Panel
      title="Feature graph"
      note={graph.chosen}
      controls={
        graphs.length > 1 && (
          <SelectField
            label="Cluster"
            hideLabel
            value={String(graph.cluster)}
            options={graphs.map((other) => [String(other.cluster), `Cluster ${other.cluster}`])}
            onChange={(next) => amend({ cluster: next })}
          />
        )
      }
    >
      {linked.size > 0 && (
        <>
          <Picture label={`The feature graph of cluster ${graph.cluster}`} drawing={drawing} />
          <p class="muted small">
            White boxes are process steps, dark ones metallurgy variables, and framed ones elements.
            {loose.length > 0 && ` In the network, but without a link: ${loose.join(", ")}.`}
          </p>
          <details>
            <summary>The links as text</summary>
            {drawing.edges.map(({ from, to }) => `${from} – ${to}`).join("; ")}
          </details>
        </>
      )}
      {candidates.length === 0 ? (
        <p class="muted">No candidates were compared for this cluster.</p>
      ) : (
        <DataTable
          label="Candidate graphs"
          rows={candidates}
          marked={([name]) => name === graph.chosen}
          columns={[
            {
              header: "Candidate",
              cell: ([name]) => (
                <>
                  {name} {name === graph.chosen && <span class="badge strong">chosen</span>}
                </>
              ),
            },
            { header: "Validation MAE", kind: "number", cell: ([, mae]) => figure(mae) },
          ]}
        />
      )}
    </Panel>
  );
}
