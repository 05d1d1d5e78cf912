import type { JSX } from "preact";
import { failures } from "../../../api/services";
import { rowsOf } from "../../../api/table";
import { DataTable, Figures, SkippedRows } from "../../../components/DataTable";
import { usePickedFile } from "../../../components/FilePicker";
import { FileQuestion } from "../../../components/FileQuestion";
import { Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { Tabs } from "../../../components/Tabs";
import { figure } from "../../../format";
import { ReaderNotice } from "../../../shell/caller";
import { failureKind, ModelPage } from "../models";
import { lengthText, Risk, RiskTable, useWindows } from "./risks";

export function ReadingsPage(): JSX.Element {
  return (
    <ModelPage title="Readings" kind={failureKind}>
      {({ model }) => (
        <Tabs
          subject={{ model }}
          tabs={[
            { view: "report", title: "Add to the fleet", content: <Report model={model} /> },
            { view: "predict", title: "Only predict", content: <Predict model={model} /> },
          ]}
        />
      )}
    </ModelPage>
  );
}

function Report({ model }: { model: string }): JSX.Element {
  const file = usePickedFile();
  return (
    <>
      <ReaderNotice doing="Adding readings" />
      <FileQuestion
        title="Readings"
        note="A row for each machine and time, in any order. Sending a reading twice does no harm."
        label="Readings to add"
        verb="Add"
        file={file}
        request={{ model }}
        ask={(upload) => failures.upload("reportReadings", { model }, upload)}
      >
        {(report) => (
          <Panel title="Report" note={`Version ${report.modelVersion}.`}>
            <Figures
              items={[
                ["Stored", report.accepted],
                ["Of those, late", report.late],
                ["Known already", report.repeated],
                ["Refused", report.refused],
              ]}
            />
            {report.unknownColumns.length > 0 && (
              <Notice tone="attention">Not known to the model: {report.unknownColumns.join(", ")}.</Notice>
            )}
            <SkippedRows rows={report.problems} total={report.refused} />
            <RiskTable model={model} machines={report.machines} windows={report.within} />
          </Panel>
        )}
      </FileQuestion>
    </>
  );
}

function Predict({ model }: { model: string }): JSX.Element {
  const file = usePickedFile();
  const [within, windowsField] = useWindows();
  const request = { model, within };
  return (
    <FileQuestion
      title="Histories"
      note="Each machine's readings since its last repair. Nothing is stored."
      label="Histories to predict from"
      verb="Predict"
      file={file}
      request={request}
      fields={windowsField}
      ask={(upload) => failures.upload("predictFailures", { ...request, latestOnly: true }, upload)}
      download={(upload, name) => failures.download("predictFailures", request, name, upload)}
    >
      {({ table, modelVersion, within: windows }) => {
        const lengths = windows?.lengths ?? [];
        const rows = rowsOf(table);
        const machines = rows.flatMap((first, index) =>
          index % lengths.length === 0 ? [{ ...first, all: rows.slice(index, index + lengths.length) }] : [],
        );
        return (
          <Panel
            title="Answers"
            note={`Version ${modelVersion}, at each machine's latest row. The CSV file has every row.`}
          >
            <DataTable
              label="Answers"
              rows={machines}
              columns={[
                { header: "Machine", cell: ({ text }) => text("unit") },
                { header: "Time", cell: ({ text, number }) => text("time") || number("time") },
                { header: "Health", kind: "number", cell: ({ number }) => figure(number("health"), 2) },
                ...lengths.map((length, index) => ({
                  header: `Fails within ${lengthText(length, windows)}`,
                  kind: "number" as const,
                  cell: ({ all }: (typeof machines)[number]) => (
                    <Risk probability={all[index]?.number("probability")} />
                  ),
                })),
                {
                  header: "Remarks",
                  cell: ({ text }) =>
                    text("error") ? <span class="error-text">✕ {text("error")}</span> : text("flags"),
                },
              ]}
            />
          </Panel>
        );
      }}
    </FileQuestion>
  );
}
