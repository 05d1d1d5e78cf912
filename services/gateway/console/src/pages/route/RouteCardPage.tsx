import type { ComponentChildren, JSX } from "preact";
import type { ModelVersion } from "../../api/messages";
import { DataTable, Details, Figures, SkippedRows } from "../../components/DataTable";
import { ModelCard } from "../../components/ModelCard";
import { CardFrame } from "../../components/ModelFrame";
import { Panel } from "../../components/Panel";
import { counted } from "../../format";
import { Gains } from "./Gains";
import { cardOf, type RouteCard, type RouteColumn, routeKind, useRouteNames } from "./models";

export function RouteCardPage(): JSX.Element {
  return <CardFrame kind={routeKind} names={useRouteNames()} Card={WholeCard} />;
}

function WholeCard({ version }: { version: ModelVersion }): JSX.Element {
  return (
    <>
      <Gains card={cardOf(version)} />
      <ModelCard version={version} />
      <History card={cardOf(version)} />
    </>
  );
}

interface Props {
  card: RouteCard;
  stale?: boolean;
  control?: (column: RouteColumn) => ComponentChildren;
}

export function History({ card, stale, control }: Props): JSX.Element {
  const use = ({ name, role, reason }: RouteColumn): ComponentChildren => {
    if (role !== "ROUTE_COLUMN_ROLE_INPUT") return <span class="muted">not an input: {reason}</span>;
    const forks = card.forks.filter(({ inputs }) => inputs.some(({ column }) => column === name));
    return forks.length < card.forks.length ? `input ${forks.map(({ place }) => place).join("; ")}` : "input";
  };
  return (
    <Panel title="History and columns" stale={stale}>
      {card.unitsRead > 0 && (
        <Figures
          items={[
            ["Rows read", card.rowsRead],
            ["Units", card.unitsRead],
            ["Units used", card.unitsUsed],
          ]}
        />
      )}
      <Details
        items={[
          ["Outcome", card.outcomeInWords],
          ["Classes", card.classes.join("; ")],
          ["A reject is", card.rejectInWords],
        ]}
      />
      <DataTable
        label="Columns"
        rows={card.columns}
        columns={[
          { header: "Column", cell: ({ name }) => <strong>{name}</strong> },
          { header: "Used as", cell: use },
          ...(control ? [{ header: "Choice", cell: control }] : []),
        ]}
      />
      {card.skippedRowCount > 0 && (
        <details>
          <summary>{counted(card.skippedRowCount, "row")} left out, wholly or in part</summary>
          <SkippedRows rows={card.skippedRows} total={card.skippedRowCount} />
        </details>
      )}
    </Panel>
  );
}
