import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../../api/hooks";
import { datasetsOf, properties } from "../../../api/services";
import { Details } from "../../../components/DataTable";
import { CheckField, Form } from "../../../components/Fields";
import { FilePicker, usePickedFile } from "../../../components/FilePicker";
import { showJob } from "../../../components/JobPanel";
import { Failure, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { count, counted } from "../../../format";
import { ReaderNotice, useCanEdit } from "../../../shell/caller";
import type { Live } from "../ModelPage";
import { TrainingJob } from "../train/TrainingJob";

export function Retrain({ live: { model, dataset } }: { live: Live }): JSX.Element {
  const file = usePickedFile();
  const [added, setAdded] = useState<number>();
  const [promote, setPromote] = useState(true);
  const action = useAction();
  const canEdit = useCanEdit();
  const upload = file.readable;
  const append = async (): Promise<void> => {
    if (!upload) return;
    setAdded((await datasetsOf("property").upload("appendRows", { dataset: model }, upload)).addedRows);
    file.set(undefined);
  };
  const train = async (): Promise<void> =>
    showJob((await properties.call("trainPropertyModel", { model, noPromote: !promote })).job);
  return (
    <>
      <ReaderNotice doing="Training" />
      <Panel
        title="Train again"
        note="On the dataset and all recorded lab results, with the live version's settings."
      >
        {dataset && (
          <Details
            items={[
              ["Rows in the dataset", count(dataset.rowCount)],
              ["From", dataset.files.join(", ")],
            ]}
          />
        )}
        {canEdit && (
          <Form stacked onSubmit={() => action.run(upload ? append : train)}>
            <FilePicker label="More coils with lab results (optional)" picked={file} />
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
        )}
      </Panel>
      <TrainingJob model={model} />
    </>
  );
}
