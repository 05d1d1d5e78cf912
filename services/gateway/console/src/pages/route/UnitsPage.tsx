import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { routes } from "../../api/services";
import { rowsOf, type TableRow } from "../../api/table";
import { Choices } from "../../components/Choices";
import { ColumnField, columnIn } from "../../components/ColumnField";
import { DataTable, Figures } from "../../components/DataTable";
import { SelectField } from "../../components/Fields";
import { usePickedFile } from "../../components/FilePicker";
import { FileQuestion } from "../../components/FileQuestion";
import { Panel } from "../../components/Panel";
import { chance, figure, signed } from "../../format";
import { isLog, type Live, ModelPage } from "./models";

export function UnitsPage(): JSX.Element {
  return <ModelPage title="Batch">{(live) => <Units {...live} />}</ModelPage>;
}

function Units({ model, card }: Live): JSX.Element {
  const file = usePickedFile();
  const [ids, setIds] = useState("");
  const [at, setAt] = useState("");
  const [closed, setClosed] = useState<string[]>([]);
  const aggregates =
    card.plant?.aggregates.slice(1).flatMap(({ name, hidden }) => (hidden ? [] : [name])) ?? [];
  const request = { model, at, closed, idColumn: columnIn(file, ids), asTable: true };
  return (
    <FileQuestion
      title="Units"
      note={
        isLog(card) ? "Their events so far, as in the history, or a row for each." : "A row for each unit."
      }
      label="Units to route"
      verb="Recommend"
      file={file}
      request={request}
      fields={
        <>
          <div class="whole-row">
            <Choices label="Closed now" all={aggregates} chosen={closed} onChange={setClosed} />
          </div>
          {isLog(card) && (
            <SelectField
              label="Rows without a step are"
              value={at}
              options={[
                ["", "at the start"],
                ...aggregates.map((name): [string, string] => [name, `after ${name}`]),
              ]}
              onChange={setAt}
            />
          )}
          <ColumnField
            label="Column of unit ids"
            file={file}
            none="None: do not log the answers"
            value={request.idColumn}
            onChange={setIds}
          />
        </>
      }
      ask={(upload) => routes.upload("recommendRoutes", request, upload)}
      download={(upload, name) => routes.download("recommendRoutes", request, name, upload)}
    >
      {({ table }) => <Answers rows={rowsOf(table)} outcome={card.outcome} />}
    </FileQuestion>
  );
}

function Answers({ rows, outcome }: { rows: TableRow[]; outcome: string }): JSX.Element {
  const counts = new Map([["units", rows.length]]);
  for (const { text } of rows) {
    const name = text("error") ? "without an answer" : text("next") ? `to ${text("next")}` : "finished";
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return (
    <Panel title="Routes">
      <Figures items={[...counts]} />
      <DataTable
        label="Routes"
        rows={rows}
        columns={[
          { header: "Unit", kind: "number", cell: ({ text, number }) => text("id") || number("row") },
          {
            header: "Route, and why",
            cell: ({ text }) =>
              text("error") ? (
                <span class="error-text">✕ {text("error")}</span>
              ) : (
                <>
                  <strong>{text("route").replaceAll(">", " → ")}</strong>
                  <div class="muted small">{text("why")}</div>
                </>
              ),
          },
          {
            header: `Expected ${outcome}`,
            kind: "number",
            cell: ({ number }) => figure(number("expected"), 3),
          },
          { header: "Gain", kind: "number", cell: ({ number }) => signed(number("gain"), 2) },
          { header: "Reject risk", kind: "number", cell: ({ number }) => chance(number("reject_risk")) },
        ]}
      />
    </Panel>
  );
}
