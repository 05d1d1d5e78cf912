import type { Table } from "./messages";

export interface TableRow {
  text: (column: string) => string;
  /** Nothing where the cell is missing. */
  number: (column: string) => number | undefined;
}

/** The rows of an answer's table, which has a column "row". */
export function rowsOf(table: Table | undefined): TableRow[] {
  const columns = new Map(table?.columns.map((column) => [column.name, column]));
  return (columns.get("row")?.numbers ?? []).map((_, index) => ({
    text: (name) => columns.get(name)?.texts[index] ?? "",
    number: (name) => {
      const value = columns.get(name)?.numbers[index];
      return Number.isFinite(value) ? value : undefined;
    },
  }));
}
