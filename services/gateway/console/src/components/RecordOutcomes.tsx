import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api/hooks";
import type { RecordedOutcomes } from "../api/messages";
import { datasetsOf } from "../api/services";
import { counted } from "../format";
import { ColumnField, columnIn } from "./ColumnField";
import { SkippedRows } from "./DataTable";
import { Form } from "./Fields";
import { FilePicker, usePickedFile } from "./FilePicker";
import { Failure, Notice } from "./Notice";
import { Panel } from "./Panel";

interface Props {
  process: string;
  model: string;
  /** Such as "coil". */
  unit: string;
  /** Of the file's box. */
  label: string;
  /** What the file has besides ids. */
  columns: string;
}

/** Joins a file's results with logged answers. */
export function RecordOutcomes({ process, model, unit, label, columns }: Props): JSX.Element {
  const file = usePickedFile();
  const [ids, setIds] = useState("id");
  const [outcome, setOutcome] = useState<RecordedOutcomes>();
  const action = useAction();
  const upload = file.readable;
  const idColumn = columnIn(file, ids);
  const record = async (): Promise<void> => {
    if (!upload) return;
    setOutcome(await datasetsOf(process).upload("recordOutcomes", { model, idColumn }, upload));
    file.set(undefined);
  };
  return (
    <Panel
      title="Record results"
      note={`A ${unit}'s id, and ${columns}. A later value corrects an earlier one.`}
    >
      <Form stacked onSubmit={() => action.run(record)}>
        <FilePicker label={label} picked={file} />
        {upload && (
          <div class="row">
            <ColumnField
              label={`Column of ${unit} ids`}
              file={file}
              none="Choose one"
              value={idColumn}
              onChange={setIds}
              required
            />
            <button type="submit" class="primary" disabled={action.busy}>
              Record
            </button>
          </div>
        )}
        <Failure error={action.error} />
      </Form>
      {outcome && !file.upload && (
        <>
          <Notice tone={outcome.withoutAnswer > 0 ? "attention" : "done"}>
            Recorded the results of {counted(outcome.recorded, unit)}.
            {outcome.withoutAnswer > 0 &&
              ` ${counted(outcome.withoutAnswer, "of them has", "of them have")} no logged answer, and will count once there is one.`}
          </Notice>
          <SkippedRows rows={outcome.skippedRows} />
        </>
      )}
    </Panel>
  );
}
