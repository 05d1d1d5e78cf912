import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api/hooks";
import type { Job } from "../api/messages";
import { datasetsOf } from "../api/services";
import { counted } from "../format";
import { CheckField, Form } from "./Fields";
import { FilePicker, usePickedFile } from "./FilePicker";
import { showJob } from "./JobPanel";
import { Failure, Notice } from "./Notice";

interface Props {
  process: string;
  model: string;
  /** Of the file's box. */
  label: string;
  start: (request: { model: string; noPromote: boolean }) => Promise<{ job?: Job }>;
}

/** Adds a file's rows to a model's dataset or, without a file, trains on it again. */
export function RetrainForm({ process, model, label, start }: Props): JSX.Element {
  const file = usePickedFile();
  const [added, setAdded] = useState<number>();
  const [promote, setPromote] = useState(true);
  const action = useAction();
  const upload = file.readable;
  const append = async (): Promise<void> => {
    if (!upload) return;
    setAdded((await datasetsOf(process).upload("appendRows", { dataset: model }, upload)).addedRows);
    file.set(undefined);
  };
  const train = async (): Promise<void> => showJob((await start({ model, noPromote: !promote })).job);
  return (
    <Form stacked onSubmit={() => action.run(upload ? append : train)}>
      <FilePicker label={label} picked={file} />
      {added !== undefined && !file.upload && (
        <Notice tone="done">
          {added > 0
            ? `Added ${counted(added, "row")}, for the next training.`
            : "The dataset has these rows already."}
        </Notice>
      )}
      <div class="row">
        <button type="submit" class="primary" disabled={action.busy || (file.upload && !upload)}>
          {file.upload ? "Add the rows" : "Start training"}
        </button>
        {!file.upload && (
          <CheckField
            label="Make it live, unless it loses to the baseline"
            value={promote}
            onChange={setPromote}
          />
        )}
      </div>
      <Failure error={action.error} />
    </Form>
  );
}
