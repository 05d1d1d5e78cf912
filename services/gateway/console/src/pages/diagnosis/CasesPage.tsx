import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { diagnoses } from "../../api/services";
import { rowsOf, type TableRow } from "../../api/table";
import { Choices } from "../../components/Choices";
import { ColumnField, columnIn, columnsOf } from "../../components/ColumnField";
import { DataTable, Figures } from "../../components/DataTable";
import { usePickedFile } from "../../components/FilePicker";
import { FileQuestion } from "../../components/FileQuestion";
import { Panel } from "../../components/Panel";
import { chance } from "../../format";
import { diagnosisKind, ModelPage } from "./models";

export function CasesPage(): JSX.Element {
  return (
    <ModelPage title="Batch" kind={diagnosisKind}>
      {({ model }) => <Cases model={model} />}
    </ModelPage>
  );
}

function Cases({ model }: { model: string }): JSX.Element {
  const file = usePickedFile();
  const [ids, setIds] = useState("");
  const [ignored, setIgnored] = useState<string[]>([]);
  const ignore = ignored.filter((name) => columnIn(file, name));
  const request = { model, idColumn: columnIn(file, ids), ignore, top: 3, asTable: true };
  return (
    <FileQuestion
      title="Cases"
      note="A row for each case and a column for each sign or reading. An empty cell was not observed."
      label="Cases to diagnose"
      verb="Diagnose"
      file={file}
      request={request}
      fields={
        <>
          <details class="whole-row">
            <summary>
              Columns left out, since they are not signs{ignore.length > 0 && `: ${ignore.join(", ")}`}
            </summary>
            <Choices label="Leave out" all={columnsOf(file)} chosen={ignore} onChange={setIgnored} />
          </details>
          <ColumnField
            label="Column of case ids"
            file={file}
            none="None: do not log the answers"
            value={request.idColumn}
            onChange={setIds}
          />
        </>
      }
      ask={(upload) => diagnoses.upload("diagnose", request, upload)}
      download={(upload, name) => diagnoses.download("diagnose", request, name, upload)}
    >
      {({ table, modelVersion }) => <Answers rows={rowsOf(table)} version={modelVersion} />}
    </FileQuestion>
  );
}

type Case = [TableRow, ...TableRow[]];

function Answers({ rows, version }: { rows: TableRow[]; version: number }): JSX.Element {
  const cases: Case[] = [];
  for (const row of rows) {
    const last = cases.at(-1);
    if (last && last[0].number("row") === row.number("row")) last.push(row);
    else cases.push([row]);
  }
  const findingOf = ([first]: Case): string => first.text("finding").replaceAll("-", " ") || "no answer";
  const counts = new Map<string, number>();
  for (const finding of cases.map(findingOf)) counts.set(finding, (counts.get(finding) ?? 0) + 1);
  return (
    <Panel title="Answers" note={`Version ${version}, with each case's three likeliest causes.`}>
      <Figures items={[["cases", cases.length], ...counts]} />
      <DataTable
        label="Answers"
        rows={cases}
        columns={[
          { header: "Case", kind: "number", cell: ([first]) => first.text("id") || first.number("row") },
          { header: "Finding", cell: findingOf },
          {
            header: "Likeliest causes",
            cell: (causes) =>
              causes.map(
                ({ text, number }, rank) =>
                  text("cause") && (
                    <div class={rank === 0 ? "" : "muted small"}>
                      {text("cause")}, {chance(number("probability"))}
                    </div>
                  ),
              ),
          },
          { header: "Repair", cell: ([first]) => first.text("repair") },
          {
            header: "Remarks",
            cell: ([{ text }]) =>
              text("error") ? <span class="error-text">✕ {text("error")}</span> : text("notes"),
          },
        ]}
      />
    </Panel>
  );
}
