import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../../api/hooks";
import { Form, plainOptions, SelectField, TextField } from "../../../components/Fields";
import { FileBox, FilePreview, uploadOf, usePickedFile } from "../../../components/FilePicker";
import { Failure, Loading, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { counted } from "../../../format";
import { amend } from "../../../shell/route";
import { textOf } from "../files";
import { Proposed } from "../Propose";
import { type DocumentReport, texts, useTextModels } from "../services";
import { Sentences } from "./Sentences";

const isTable = (file: File): boolean => /\.(csv|tsv|xls[xm]?|parquet)(\.gz)?$/i.test(file.name);

/** Without `graph`, it asks for the name of a new one. */
export function AddDocument({ graph }: { graph?: string }): JSX.Element {
  const [file, setFile] = useState<File>();
  const table = usePickedFile();
  const [settings, setSettings] = useState({ graph: graph ?? "", model: "", column: "", subjectColumn: "" });
  const [report, setReport] = useState<DocumentReport>();
  const models = useTextModels().data ?? [];
  const action = useAction();
  const field = (name: keyof typeof settings) => ({
    value: settings[name],
    onChange: (value: string) => setSettings({ ...settings, [name]: value }),
  });
  const choose = (next: File | undefined): void => {
    setFile(next);
    setReport(undefined);
    action.clear();
    table.set(next && isTable(next) ? uploadOf(next) : undefined);
  };
  const send = (validateOnly: boolean): void =>
    action.run(async () => {
      if (!file) return;
      const { column, subjectColumn, ...common } = { ...settings, validateOnly };
      const answer = table.upload
        ? await texts.upload("addTableDocument", { ...common, column, subjectColumn }, table.upload)
        : await texts.call("addDocument", { ...common, name: file.name, text: await textOf(file) });
      setReport(answer.report);
      if (!validateOnly) amend({ graph: settings.graph });
    });
  const columns = plainOptions(table.preview.data?.columns.filter(Boolean) ?? []);
  const document = report?.document;

  return (
    <Panel title="Read a document">
      <FileBox
        label="File"
        hint="Choose or drop a report as plain text, or a table of work orders"
        file={file}
        onChange={choose}
      />
      <FilePreview picked={table} />
      {file && (
        <Form onSubmit={() => send(false)}>
          {!graph && <TextField label="Into a new graph" required {...field("graph")} />}
          {table.upload && (
            <>
              <SelectField
                label="Column of texts"
                required
                options={[["", "Choose"], ...columns]}
                {...field("column")}
              />
              <SelectField
                label="Column of machines"
                options={[["", "None"], ...columns]}
                {...field("subjectColumn")}
              />
            </>
          )}
          <SelectField
            label="Text model"
            options={[["", "None: names and causal phrases"], ...plainOptions(models)]}
            {...field("model")}
          />
          <button
            type="button"
            disabled={action.busy}
            onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && send(true)}
          >
            Try without keeping
          </button>
          <button type="submit" class="primary" disabled={action.busy}>
            Read
          </button>
          {action.busy && <Loading>Reading…</Loading>}
        </Form>
      )}
      <Failure error={action.error} />
      {document && !action.error && (
        <>
          <Notice tone={document.id ? "done" : "plain"}>
            {counted(document.findingCount, "finding")} in {counted(document.sentenceCount, "sentence")}.{" "}
            {document.id === 0 && "Nothing is kept yet; there would be "}
            <Proposed graph={settings.graph} counts={report.counts} />
          </Notice>
          {report.sample.length > 0 && <Sentences sentences={report.sample} />}
        </>
      )}
    </Panel>
  );
}
