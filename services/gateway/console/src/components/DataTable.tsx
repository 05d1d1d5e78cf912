import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { RowProblem } from "../api/messages";
import { count, counted } from "../format";
import { Scroller } from "./Scroller";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ComponentChildren;
  kind?: "number" | "actions" | "bar";
}

interface Props<Row> {
  /** Names the table for screen readers. */
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  marked?: (row: Row) => boolean;
  /** Rows shown until more are asked for. */
  first?: number;
}

export function DataTable<Row>({ label, columns, rows, marked, first = 100 }: Props<Row>): JSX.Element {
  const [shown, setShown] = useState(first);
  return (
    <Scroller>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, kind }) => (
              <th scope="col" class={kind}>
                <span class={kind === "actions" || !header ? "unseen" : ""}>{header || "As a picture"}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <tr class={marked?.(row) ? "marked" : ""}>
              {columns.map(({ cell, kind }) => (
                <td class={kind}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button type="button" class="link" onClick={() => setShown(shown * 4)}>
          Show more of the {count(rows.length)} rows
        </button>
      )}{" "}
    </Scroller>
  );
}

const mostListed = 1000;

interface SkippedProps {
  rows: RowProblem[];
  /** A service lists only so many, so without this a full list may be a part. */
  total?: number;
  /** Of some, only a cell may have been left out. */
  inPart?: boolean;
}

export function SkippedRows({ rows, total, inPart }: SkippedProps): JSX.Element | null {
  if (rows.length === 0) return null;
  const known = total ?? rows.length;
  return (
    <section>
      <h3 class="attention-text">
        ▲ {total === undefined && known >= mostListed && "At least "}
        {counted(known, "row")} left out{inPart && ", wholly or in part"}
        {known > rows.length && `; these are the first ${count(rows.length)}`}
      </h3>
      <DataTable
        label="Rows left out"
        rows={rows}
        columns={[
          { header: "Row", kind: "number", cell: (row) => row.sourceRow },
          { header: "Reason", cell: (row) => row.reason },
        ]}
      />
    </section>
  );
}

/** Names and values. Those without a value are left out. */
export function Details({ items }: { items: [string, ComponentChildren][] }): JSX.Element {
  return (
    <dl class="details">
      {items
        .filter(([, value]) => value !== undefined && value !== "")
        .map(([name, value]) => (
          <>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </>
        ))}
    </dl>
  );
}

/** Counts, each in a box with its name. */
export function Figures({ items }: { items: [string, number][] }): JSX.Element {
  return (
    <dl class="figures">
      {items.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{count(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
