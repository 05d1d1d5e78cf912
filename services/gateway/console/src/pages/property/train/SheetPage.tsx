import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { FilePicker, usePickedFile } from "../../../components/FilePicker";
import { Panel } from "../../../components/Panel";
import { ReaderNotice, useCanEdit } from "../../../shell/caller";
import { useRoute } from "../../../shell/route";
import { Setup } from "./Setup";
import { TrainingJob } from "./TrainingJob";

export function SheetPage(): JSX.Element {
  const { model } = useRoute().parameters;
  const file = usePickedFile();
  // The form is put away, not thrown away, so that a cancelled training can be corrected.
  const [started, setStarted] = useState(false);
  const canEdit = useCanEdit();
  return (
    <>
      <div class="page-head">
        <h1>Train a property model</h1>
        {started && (
          <button type="button" onClick={() => setStarted(false)}>
            Back to the sheet
          </button>
        )}
      </div>
      <div class="stack">
        <ReaderNotice doing="Training" />
        <div class="stack" hidden={started || !canEdit}>
          <Panel
            title="Sheet"
            note="A row for each coil: its chemistry, process values and lab results, in your own units."
          >
            <FilePicker label="Coils with lab results" picked={file} />
          </Panel>
          {file.readable && (
            <Setup key={file.version} upload={file.readable} onStart={() => setStarted(true)} />
          )}
        </div>
        {model && (started || !file.upload) && <TrainingJob model={model} />}
      </div>
    </>
  );
}
