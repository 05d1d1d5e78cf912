import type { ComponentChildren, JSX } from "preact";
import type { ColumnReport, PropertyCard } from "../../api/messages";
import { DataTable } from "../../components/DataTable";
import { Panel } from "../../components/Panel";
import { count, counted } from "../../format";
import { columnRoles, isInput, span } from "./words";

function valuesOf({ levels, minimum, maximum }: ColumnReport): string {
  if (levels.length === 0) return minimum === undefined ? "" : span(minimum, maximum);
  return levels.slice(0, 3).join(", ") + (levels.length > 3 ? ` and ${count(levels.length - 3)} more` : "");
}

function badgeOf(column: ColumnReport): JSX.Element | null {
  if (column.role === "COLUMN_ROLE_TARGET") return <span class="badge strong">predicted</span>;
  if (column.needed) return null;
  return <span class="badge">{isInput(column) ? "constant" : "not used"}</span>;
}

interface Props {
  card: PropertyCard;
  stale?: boolean;
  /** Controls, in place of the words. */
  role?: (column: ColumnReport) => ComponentChildren;
  meaning?: (column: ColumnReport) => ComponentChildren;
}

export function Columns({ card: { columns }, stale, role, meaning }: Props): JSX.Element {
  const inputs = columns.filter(({ needed }) => needed).length;
  return (
    <Panel
      title="Columns"
      stale={stale}
      note={`${counted(inputs, "input")} among ${counted(columns.length, "column")}. Each input must be known before the lab test.`}
    >
      <DataTable
        label="Columns"
        rows={columns}
        marked={(column) => column.role === "COLUMN_ROLE_TARGET"}
        columns={[
          {
            header: "Column",
            cell: (column) => (
              <>
                <strong>{column.name}</strong> {badgeOf(column)}
                <div class="muted small">{column.reason}</div>
              </>
            ),
          },
          { header: "Role", cell: role ?? ((column) => columnRoles[column.role]) },
          { header: "Measures", cell: meaning ?? ((column) => column.meaning) },
          {
            header: "Values",
            cell: (column) => (
              <>
                {valuesOf(column)}
                {column.missing > 0 && <div class="muted small">{count(column.missing)} missing</div>}
              </>
            ),
          },
        ]}
      />
    </Panel>
  );
}

export function Cleaning({ card, stale }: { card: PropertyCard; stale?: boolean }): JSX.Element {
  return (
    <Panel
      title="Cleaning"
      stale={stale}
      note={`${count(card.rowsUsed)} of ${counted(card.rowsRead, "row")} kept, in ${counted(card.groups, "heat")}.`}
    >
      {card.cleaning.length === 0 ? (
        <p class="muted">No faults were found.</p>
      ) : (
        <DataTable
          label="Cleaning"
          rows={card.cleaning}
          columns={[
            { header: "Rows", kind: "number", cell: (step) => count(step.count) },
            { header: "Column", cell: ({ column }) => column },
            {
              header: "What was done",
              cell: ({ what, examples }) =>
                examples.length === 0 ? (
                  what
                ) : (
                  <details>
                    <summary>{what}</summary>
                    <span class="sources">{examples.join("; ")}</span>
                  </details>
                ),
            },
          ]}
        />
      )}
    </Panel>
  );
}
