import type { JSX } from "preact";
import type { ApiError } from "../../api/http";
import type { Layout, Link } from "../../api/messages";
import { SelectField, TextField } from "../../components/Fields";
import type { ColumnRule } from "../knowledge/services";
import { ColumnRules } from "./ColumnRules";

/** What the user has said about the meaning of a file's columns. */
export interface Reading {
  layout: Layout;
  links: Link[];
  rules: ColumnRule[];
  /** With commas between them, for a file without a header. */
  columnNames: string;
}

const noLink: Link = { headColumn: "", relation: "", tailColumn: "", relationColumn: "", weightColumn: "" };

export const defaultReading: Reading = {
  layout: "LAYOUT_UNSPECIFIED",
  links: [{ ...noLink, relation: "causes" }],
  rules: [],
  columnNames: "",
};

const layouts: Record<Layout, string> = {
  LAYOUT_UNSPECIFIED: "Tell from the file",
  LAYOUT_TRIPLES: "Facts: head, relation, tail",
  LAYOUT_LINKS: "A sheet, such as defect, cause, remedy",
  LAYOUT_ENTITIES: "Entities: name, type, aliases",
  LAYOUT_NEO4J: "Neo4j nodes or relationships",
};

export function requestFor(reading: Reading): Omit<Reading, "columnNames"> & { columns: string[] } {
  const { layout, links, rules, columnNames } = reading;
  return {
    layout,
    links: layout === "LAYOUT_LINKS" ? links : [],
    rules: layout === "LAYOUT_LINKS" ? rules : [],
    columns: columnNames.trim() ? columnNames.split(",").map((name) => name.trim()) : [],
  };
}

/** The links that the service proposes when it cannot tell how to read a sheet with these columns. */
export function linksProposedIn(error: ApiError | undefined, columns: string[]): Link[] {
  return [...(error?.message.matchAll(/--link "([^",]+),([^",]+),([^",]+)"/g) ?? [])]
    .map(([, headColumn = "", relation = "", tailColumn = ""]) => ({
      ...noLink,
      headColumn,
      relation,
      tailColumn,
    }))
    .filter(({ headColumn, tailColumn }) => columns.includes(headColumn) && columns.includes(tailColumn));
}

interface Props {
  /** The file's header. */
  columns: string[];
  value: Reading;
  onChange: (reading: Reading) => void;
}

export function ReadingFields({ columns, value, onChange }: Props): JSX.Element {
  const given = requestFor(value).columns;
  const names = (given.length > 0 ? given : columns).filter((name) => name && name !== "-");
  const options: [string, string][] = [
    ["", "Choose"],
    ...names.map((name): [string, string] => [name, name]),
  ];
  const setLinks = (links: Link[]): void => onChange({ ...value, links });
  return (
    <>
      <div class="row">
        <SelectField
          label="Rows hold"
          value={value.layout}
          options={Object.entries(layouts)}
          onChange={(layout) => onChange({ ...value, layout })}
        />
        <TextField
          label="Column names, if the file has no header"
          placeholder="head, relation, tail"
          value={value.columnNames}
          onChange={(columnNames) => onChange({ ...value, columnNames })}
        />
      </div>
      {value.layout === "LAYOUT_LINKS" && (
        <div class="stack inset">
          <p class="muted">
            Each link makes a fact from two cells of a row, such as cause → <em>causes</em> → defect, and
            defect → <em>remedy</em> → remedy.
          </p>
          {value.links.map((link, index) => {
            const change = (part: Partial<Link>): void =>
              setLinks(value.links.with(index, { ...link, ...part }));
            return (
              <fieldset class="row" aria-label={`Link ${index + 1}`}>
                <SelectField
                  label="Head column"
                  value={link.headColumn}
                  options={options}
                  onChange={(headColumn) => change({ headColumn })}
                  required
                />
                <TextField
                  label="Relation"
                  value={link.relation}
                  suggestions={["causes", "caused by", "remedy", "has feature"]}
                  onChange={(relation) => change({ relation })}
                  required
                />
                <SelectField
                  label="Tail column"
                  value={link.tailColumn}
                  options={options}
                  onChange={(tailColumn) => change({ tailColumn })}
                  required
                />
                {value.links.length > 1 && (
                  <button type="button" onClick={() => setLinks(value.links.toSpliced(index, 1))}>
                    Remove link
                  </button>
                )}
              </fieldset>
            );
          })}
          <button type="button" onClick={() => setLinks([...value.links, noLink])}>
            Add a link
          </button>
          <ColumnRules
            columns={names}
            linked={names.filter((name) =>
              value.links.some((link) => link.headColumn === name || link.tailColumn === name),
            )}
            rules={value.rules}
            onChange={(rules) => onChange({ ...value, rules })}
          />
        </div>
      )}
    </>
  );
}
