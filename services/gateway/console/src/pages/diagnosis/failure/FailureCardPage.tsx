import type { ComponentChildren, JSX } from "preact";
import type { ModelVersion } from "../../../api/messages";
import { failures } from "../../../api/services";
import { DataTable, Figures, SkippedRows } from "../../../components/DataTable";
import { ModelCard } from "../../../components/ModelCard";
import { CardFrame } from "../../../components/ModelFrame";
import { Panel } from "../../../components/Panel";
import { TrainAgain } from "../../../components/TrainAgain";
import type { FailureCard, HistoryColumn } from "../messages";
import { failureCardOf, failureKind, useNamesOf } from "../models";

export function FailureCardPage(): JSX.Element {
  return <CardFrame kind={failureKind} names={useNamesOf(failureKind)} Card={WholeCard} />;
}

function WholeCard({ version }: { version: ModelVersion }): JSX.Element {
  return (
    <>
      <ModelCard version={version} />
      <Histories card={failureCardOf(version)} />
      {version.live && (
        <TrainAgain
          area="failure"
          model={version.model}
          note="On its dataset, with any rows that have been appended to it."
          start={(model) => failures.call("trainFailureModel", { model })}
        />
      )}
    </>
  );
}

interface Props {
  card: FailureCard;
  stale?: boolean;
  control?: (column: HistoryColumn) => ComponentChildren;
}

export function Histories({ card, stale, control }: Props): JSX.Element {
  return (
    <Panel title="Histories and columns" stale={stale}>
      <Figures
        items={[
          ["Machines", card.machines],
          ["Failures", card.failures],
          ["Still running", card.stillRunning],
          ["Rows read", card.rowsRead],
          ["Rows used", card.rowsUsed],
        ]}
      />
      <SkippedRows rows={card.skipped} />
      <DataTable
        label="Columns"
        rows={card.columns}
        columns={[
          { header: "Column", cell: ({ name }) => <strong>{name}</strong> },
          {
            header: "Used as",
            cell: ({ sensor, reason }) =>
              sensor ? "sensor" : <span class="muted">not an input: {reason}</span>,
          },
          ...(control ? [{ header: "Choice", cell: control }] : []),
        ]}
      />
    </Panel>
  );
}
