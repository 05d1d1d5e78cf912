import type { ColumnReport, ColumnRole, Limit } from "../../api/messages";
import { figure } from "../../format";

const inputRoles: Partial<Record<ColumnRole, string>> = {
  COLUMN_ROLE_ELEMENT: "element",
  COLUMN_ROLE_PROCESS: "process value",
  COLUMN_ROLE_GRADE: "grade",
  COLUMN_ROLE_CATEGORY: "category",
  COLUMN_ROLE_METALLURGY: "metallurgy",
};

export const columnRoles: Partial<Record<ColumnRole, string>> = {
  COLUMN_ROLE_TARGET: "target",
  ...inputRoles,
  COLUMN_ROLE_GROUP: "heat",
  COLUMN_ROLE_IDENTIFIER: "identifier",
  COLUMN_ROLE_RESULT: "other lab result",
  COLUMN_ROLE_IGNORED: "left out",
};

/** Also a constant column, which the model only checks. */
export const isInput = ({ role }: ColumnReport): boolean => role in inputRoles;

export const holdsWords = ({ role }: ColumnReport): boolean =>
  role === "COLUMN_ROLE_GRADE" || role === "COLUMN_ROLE_CATEGORY";

export const span = (from: number | undefined, to: number | undefined, digits?: number): string =>
  from === to ? figure(from, digits) : `${figure(from, digits)} to ${figure(to, digits)}`;

export function limitText({ minimum, maximum }: Partial<Limit> = {}): string {
  if (minimum === undefined) return maximum === undefined ? "" : `at most ${maximum}`;
  return maximum === undefined ? `at least ${minimum}` : `${minimum} to ${maximum}`;
}
