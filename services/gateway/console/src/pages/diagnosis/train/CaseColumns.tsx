import type { ComponentChildren, JSX } from "preact";
import { DataTable } from "../../../components/DataTable";
import { Panel } from "../../../components/Panel";
import { count, counted } from "../../../format";
import type { CaseColumn, DiagnosisCard } from "../messages";

const roles: Record<string, string> = {
  CASE_COLUMN_ROLE_TICK: "sign: present or absent",
  CASE_COLUMN_ROLE_STATE: "sign with states",
  CASE_COLUMN_ROLE_READING: "reading",
  CASE_COLUMN_ROLE_CAUSE: "cause",
  CASE_COLUMN_ROLE_REPAIR: "repair advice",
  CASE_COLUMN_ROLE_FAULT_CLASS: "fault class",
  CASE_COLUMN_ROLE_LEFT_OUT: "left out",
};

interface Props {
  card: DiagnosisCard;
  stale?: boolean;
  control?: (column: CaseColumn) => ComponentChildren;
}

export function CaseColumns({ card, stale, control }: Props): JSX.Element {
  const ties = card.ties > 0 ? `; ${counted(card.ties, "case")} left out for tied labels` : "";
  return (
    <Panel
      title="Columns"
      stale={stale}
      note={`${counted(card.casesUsed, "case")} from ${counted(card.rowsRead, "row")}${ties}.`}
    >
      {card.skipped.length > 0 && (
        <details>
          <summary>▲ Rows left out</summary>
          {card.skipped.map((reason) => (
            <div class="small">{reason}</div>
          ))}
        </details>
      )}
      <DataTable
        label="Columns"
        rows={card.columns}
        marked={({ role }) => role === "CASE_COLUMN_ROLE_CAUSE"}
        columns={[
          { header: "Column", cell: ({ name }) => <strong>{name}</strong> },
          {
            header: "Used as",
            cell: ({ role, reason }) => `${roles[role] ?? ""}${reason && ` (${reason})`}`,
          },
          { header: "Missing", kind: "number", cell: ({ missing }) => (missing > 0 ? count(missing) : "") },
          ...(control ? [{ header: "Choice", cell: control }] : []),
        ]}
      />
    </Panel>
  );
}
