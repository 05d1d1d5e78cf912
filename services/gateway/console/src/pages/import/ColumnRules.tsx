import type { JSX } from "preact";
import { DataTable } from "../../components/DataTable";
import { plainOptions, SelectField, TextField } from "../../components/Fields";
import type { ColumnRule } from "../knowledge/services";

const listings: [string, string][] = [
  ["", "one thing"],
  ["any", "a list: ; | lines, numbers"],
  [",", "a list with commas"],
  ["/", "a list with /"],
  ["_", "a list with _"],
];

const isSet = ({ column: _, ...rule }: ColumnRule): boolean =>
  Object.values(rule).some((value) => (Array.isArray(value) ? value.length > 0 : value));

interface Props {
  /** The sheet's columns, and those of them that links use. */
  columns: string[];
  linked: string[];
  rules: ColumnRule[];
  onChange: (rules: ColumnRule[]) => void;
}

/** What each column of a sheet holds. The rules keep the sheet's order, so ditto goes from left to right. */
export function ColumnRules({ columns, linked, rules, onChange }: Props): JSX.Element {
  const ruleOf = (column: string): ColumnRule => rules.find((rule) => rule.column === column) ?? { column };
  const changeAll = (changed: (rule: ColumnRule) => ColumnRule): void =>
    onChange([...new Set(columns)].map(ruleOf).map(changed).filter(isSet));
  const change = (column: string, part: ColumnRule): void =>
    changeAll((rule) => (rule.column === column ? { ...rule, ...part } : rule));
  const describe = (attribute: string, owner: string): void =>
    changeAll((rule) => ({
      ...rule,
      attributeColumns: [
        ...(rule.attributeColumns ?? []).filter((other) => other !== attribute),
        ...(rule.column === owner ? [attribute] : []),
      ],
    }));
  return (
    <DataTable
      label="Columns"
      rows={columns.map(ruleOf).map((rule) => ({ ...rule, column: rule.column ?? "" }))}
      columns={[
        { header: "Column", cell: ({ column }) => column },
        {
          header: "Type, or what it describes",
          cell: ({ column, type = "" }) =>
            linked.includes(column) ? (
              <TextField
                label={`Type of ${column}`}
                hideLabel
                value={type}
                suggestions={["defect", "failure mode", "cause", "remedy", "machine", "part", "work order"]}
                onChange={(next) => change(column, { type: next })}
              />
            ) : (
              <SelectField
                label={`${column} describes`}
                hideLabel
                value={rules.find(({ attributeColumns }) => attributeColumns?.includes(column))?.column ?? ""}
                options={[
                  ["", "left out"],
                  ...plainOptions(linked).map(([name]): [string, string] => [name, `attribute of ${name}`]),
                ]}
                onChange={(owner) => describe(column, owner)}
              />
            ),
        },
        {
          header: "A cell holds",
          cell: ({ column, split, separators }) =>
            linked.includes(column) && (
              <SelectField
                label={`A cell of ${column} holds`}
                hideLabel
                value={separators || (split ? "any" : "")}
                options={listings}
                onChange={(next) =>
                  change(column, { split: next !== "", separators: next === "any" ? "" : next })
                }
              />
            ),
        },
        {
          header: "A blank cell means",
          cell: ({ column, ditto }) => (
            <SelectField<string>
              label={`A blank cell of ${column} means`}
              hideLabel
              value={ditto ? "ditto" : ""}
              options={[
                ["", "nothing"],
                ["ditto", "as above"],
              ]}
              onChange={(next) => change(column, { ditto: next !== "" })}
            />
          ),
        },
      ]}
    />
  );
}
