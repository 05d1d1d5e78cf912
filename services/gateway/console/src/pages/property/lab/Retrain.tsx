import type { JSX } from "preact";
import { properties } from "../../../api/services";
import { Details } from "../../../components/DataTable";
import { Panel } from "../../../components/Panel";
import { RetrainForm } from "../../../components/RetrainForm";
import { count } from "../../../format";
import { ReaderNotice, useCanEdit } from "../../../shell/caller";
import type { Live } from "../ModelPage";
import { TrainingJob } from "../train/TrainingJob";

export function Retrain({ live: { model, dataset } }: { live: Live }): JSX.Element {
  const canEdit = useCanEdit();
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
          <RetrainForm
            process="property"
            model={model}
            label="More coils with lab results (optional)"
            start={(request) => properties.call("trainPropertyModel", request)}
          />
        )}
      </Panel>
      <TrainingJob model={model} />
    </>
  );
}
