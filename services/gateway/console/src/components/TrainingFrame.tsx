import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Upload } from "../api/http";
import type { Job } from "../api/messages";
import { ReaderNotice, useCanEdit } from "../shell/caller";
import { amend, useRoute } from "../shell/route";
import { FilePicker, type PickedFile, usePickedFile } from "./FilePicker";
import { Panel } from "./Panel";

export type Started = (model: string, job: Job | undefined) => void;

export interface SetupProps {
  file: PickedFile;
  upload: Upload;
  onStart: Started;
}

interface Props {
  title: string;
  /** The panel that asks for the table, and the label of its box. */
  table: { title: string; note: string; label: string };
  /** The form for a table that has been read. */
  Setup: (props: SetupProps) => JSX.Element;
  /** Puts other ways to train around the one from a table. */
  around?: (fromTable: JSX.Element, started: Started) => JSX.Element;
  job: (model: string) => ComponentChildren;
}

/** A page that has the form of a training until it starts, and then its job. */
export function TrainingFrame({ title, table, Setup, around, job }: Props): JSX.Element {
  const file = usePickedFile();
  const { model } = useRoute().parameters;
  // The form is put away, not thrown away, so that a cancelled training can be corrected.
  const [started, setStarted] = useState(false);
  const canEdit = useCanEdit();
  const onStart: Started = (name, next) => {
    amend({ model: name, job: next?.name });
    setStarted(true);
  };
  const fromTable = (
    <>
      <Panel title={table.title} note={table.note}>
        <FilePicker label={table.label} picked={file} />
      </Panel>
      {file.readable && <Setup key={file.version} file={file} upload={file.readable} onStart={onStart} />}
    </>
  );
  return (
    <>
      <div class="page-head">
        <h1>{title}</h1>
        {started && (
          <button type="button" onClick={() => setStarted(false)}>
            Back to the settings
          </button>
        )}
      </div>
      <div class="stack">
        <ReaderNotice doing="Training" />
        <div class="stack" hidden={started || !canEdit}>
          {around?.(fromTable, onStart) ?? fromTable}
        </div>
        {model && (started || !file.upload) && job(model)}
      </div>
    </>
  );
}
