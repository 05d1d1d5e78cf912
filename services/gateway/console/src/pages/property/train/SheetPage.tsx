import type { JSX } from "preact";
import { FilePicker, usePickedFile } from "../../../components/FilePicker";
import { Panel } from "../../../components/Panel";
import { TrainingFrame } from "../../../components/TrainingFrame";
import { Setup } from "./Setup";
import { TrainingJob } from "./TrainingJob";

export function SheetPage(): JSX.Element {
  const file = usePickedFile();
  return (
    <TrainingFrame
      title="Train a property model"
      back="Back to the sheet"
      inUse={Boolean(file.upload)}
      job={(model) => <TrainingJob model={model} />}
    >
      {(started) => (
        <>
          <Panel
            title="Sheet"
            note="A row for each coil: its chemistry, process values and lab results, in your own units."
          >
            <FilePicker label="Coils with lab results" picked={file} />
          </Panel>
          {file.readable && <Setup key={file.version} upload={file.readable} onStart={started} />}
        </>
      )}
    </TrainingFrame>
  );
}
