import type { ColumnRole, TrainingSettings } from "../../../api/messages";

/** What the user has said about a column. A meaning brings its own role. */
export type Choice = { role: ColumnRole; meaning?: never } | { meaning: string; role?: never };

/** By column. */
export type Choices = ReadonlyMap<string, Choice>;

export const withRole = (choices: Choices, role: ColumnRole): string[] =>
  [...choices].flatMap(([name, choice]) => (choice.role === role ? [name] : []));

/** Without a choice, the column goes back to what was recognised. Only one column can name the heat. */
export function chosen(choices: Choices, column: string, choice?: Choice): Choices {
  const next = new Map(choices);
  if (choice?.role === "COLUMN_ROLE_GROUP")
    for (const name of withRole(choices, choice.role)) next.delete(name);
  if (choice) next.set(column, choice);
  else next.delete(column);
  return next;
}

export function settingsOf(choices: Choices): TrainingSettings {
  const listed: ColumnRole[] = ["COLUMN_ROLE_TARGET", "COLUMN_ROLE_GROUP", "COLUMN_ROLE_IGNORED"];
  const all = [...choices];
  return {
    targets: withRole(choices, "COLUMN_ROLE_TARGET"),
    group: withRole(choices, "COLUMN_ROLE_GROUP")[0],
    ignore: withRole(choices, "COLUMN_ROLE_IGNORED"),
    roles: Object.fromEntries(
      all.flatMap(([name, { role }]) => (role && !listed.includes(role) ? [[name, role]] : [])),
    ),
    meanings: Object.fromEntries(all.flatMap(([name, { meaning }]) => (meaning ? [[name, meaning]] : []))),
  };
}
