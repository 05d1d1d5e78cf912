import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Table } from "../../api/messages";
import { properties } from "../../api/services";
import { rowsOf } from "../../api/table";
import { ColumnField, columnIn } from "../../components/ColumnField";
import { type Column, DataTable, Figures } from "../../components/DataTable";
import { CheckField } from "../../components/Fields";
import { usePickedFile } from "../../components/FilePicker";
import { FileQuestion } from "../../components/FileQuestion";
import { Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { chance, count, counted, figure } from "../../format";
import { columnOf, Flags } from "./Flags";
import { ModelPage } from "./ModelPage";
import { Verdict } from "./Verdict";
import { span } from "./words";

interface Coil {
  row: number;
  id: string;
  verdict: string;
  probability?: number;
  specification: string;
  flags: string[];
  error: string;
  properties: { target: string; value?: number; lower?: number; upper?: number }[];
}

/** Joins the table's rows, one for each coil and target, by coil. */
function coilsIn(table: Table | undefined): Coil[] {
  const coils = new Map<number, Coil>();
  for (const { text, number } of rowsOf(table)) {
    const row = number("row") ?? 0;
    const coil = coils.get(row) ?? {
      row,
      id: text("id"),
      verdict: text("verdict"),
      probability: number("probability"),
      specification: text("specification"),
      flags: text("flags").split(" | ").filter(Boolean),
      error: text("error"),
      properties: [],
    };
    coil.properties.push({
      target: text("target"),
      value: number("prediction"),
      lower: number("lower"),
      upper: number("upper"),
    });
    coils.set(row, coil);
  }
  return [...coils.values()];
}

export function BatchPage(): JSX.Element {
  return <ModelPage title="Batch">{({ model }) => <Batch model={model} />}</ModelPage>;
}

function Batch({ model }: { model: string }): JSX.Element {
  const file = usePickedFile();
  const [ids, setIds] = useState("");
  const request = { model, idColumn: columnIn(file, ids), asTable: true };
  return (
    <FileQuestion
      title="Coils"
      note="A row for each coil, with the columns that the model was trained on."
      label="Coils to predict"
      verb="Predict"
      file={file}
      request={request}
      fields={
        <ColumnField
          label="Column of coil ids"
          file={file}
          none="None: do not log the answers"
          value={request.idColumn}
          onChange={setIds}
        />
      }
      ask={(upload) => properties.upload("predictProperties", request, upload)}
      download={(upload, name) => properties.download("predictProperties", request, name, upload)}
    >
      {({ table, modelVersion }) => (
        <Answers coils={coilsIn(table)} version={modelVersion} logged={request.idColumn !== ""} />
      )}
    </FileQuestion>
  );
}

/** The columns that are flagged most often, with their counts. */
function commonestFlags(coils: Coil[]): string {
  const counts = new Map<string, number>();
  for (const column of coils.flatMap(({ flags }) => flags.map(columnOf)))
    counts.set(column, (counts.get(column) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, 5)
    .map(([column, times]) => `${column} (${count(times)})`)
    .join(", ");
}

function Remarks({ coil: { error, flags, specification } }: { coil: Coil }): JSX.Element {
  return (
    <div class="small">
      {error && <div class="error-text">✕ {error}</div>}
      {flags.length > 0 && (
        <div class="remark">
          <span class="attention-text whole">▲ flagged</span>
          <Flags flags={flags} />
        </div>
      )}
      <div class="muted">{specification}</div>
    </div>
  );
}

function Answers({
  coils,
  version,
  logged,
}: {
  coils: Coil[];
  version: number;
  logged: boolean;
}): JSX.Element {
  const [onlyDoubtful, setOnlyDoubtful] = useState(false);
  const number = (test: (coil: Coil) => unknown): number => coils.filter(test).length;
  const judged = coils.some(({ verdict }) => verdict);
  const flagged = number(({ flags }) => flags.length);
  const doubtful = coils.filter(
    ({ verdict, flags, error }) => flags.length > 0 || error || (verdict && verdict !== "pass"),
  );
  const figures: [string, number][] = [
    ["Coils", coils.length],
    ...(judged ? ["Pass", "Review", "Block"] : []).map((name): [string, number] => [
      name,
      number(({ verdict }) => verdict === name.toLowerCase()),
    ]),
    ["Flagged", flagged],
    ["No answer", number(({ error }) => error)],
  ];
  const when = (wanted: boolean, ...columns: Column<Coil>[]): Column<Coil>[] => (wanted ? columns : []);
  return (
    <Panel
      title="Answers"
      note={`Version ${version}, with 90 % intervals. ${logged ? "Logged by id, to be joined with lab results." : "Not logged."}`}
    >
      <Figures items={figures} />
      {flagged > 0 && (
        <Notice tone="attention">
          {counted(flagged, "coil is", "coils are")} outside the training data, where the interval cannot be
          trusted. Most often in: {commonestFlags(coils)}.
        </Notice>
      )}
      {doubtful.length > 0 && doubtful.length < coils.length && (
        <CheckField
          label={`Only the ${count(doubtful.length)} that need attention`}
          value={onlyDoubtful}
          onChange={setOnlyDoubtful}
        />
      )}
      <DataTable
        label="Answers"
        rows={onlyDoubtful ? doubtful : coils}
        columns={[
          { header: "Coil", kind: "number", cell: ({ row }) => row },
          ...when(logged, { header: "Id", cell: ({ id }) => <span class="whole">{id}</span> }),
          ...(coils[0]?.properties ?? []).map(
            ({ target }, index): Column<Coil> => ({
              header: target,
              kind: "number",
              cell: ({ properties: { [index]: own } }) =>
                own?.value !== undefined && (
                  <>
                    <strong>{figure(own.value)}</strong>
                    <div class="muted small">{span(own.lower, own.upper)}</div>
                  </>
                ),
            }),
          ),
          ...when(judged, {
            header: "Verdict",
            kind: "number",
            cell: ({ verdict, probability }) => (
              <>
                <Verdict verdict={verdict} />
                {probability !== undefined && <div class="muted small">{chance(probability)}</div>}
              </>
            ),
          }),
          { header: "Remarks", cell: (coil) => <Remarks coil={coil} /> },
        ]}
      />
    </Panel>
  );
}
