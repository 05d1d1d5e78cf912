import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Job } from "../api/messages";
import { ReaderNotice, useCanEdit } from "../shell/caller";
import { amend, useRoute } from "../shell/route";

export type Started = (model: string, job: Job | undefined) => void;

interface Props {
  title: string;
  /** The text of the button that brings the form back. */
  back: string;
  /** The form has a file, so an earlier job would be in the way. */
  inUse: boolean;
  job: (model: string) => ComponentChildren;
  children: (started: Started) => ComponentChildren;
}

/** A page that has the form of a training until it starts, and then its job. */
export function TrainingFrame({ title, back, inUse, job, children }: Props): JSX.Element {
  const { model } = useRoute().parameters;
  // The form is put away, not thrown away, so that a cancelled training can be corrected.
  const [started, setStarted] = useState(false);
  const canEdit = useCanEdit();
  return (
    <>
      <div class="page-head">
        <h1>{title}</h1>
        {started && (
          <button type="button" onClick={() => setStarted(false)}>
            {back}
          </button>
        )}
      </div>
      <div class="stack">
        <ReaderNotice doing="Training" />
        <div class="stack" hidden={started || !canEdit}>
          {children((name, next) => {
            amend({ model: name, job: next?.name });
            setStarted(true);
          })}
        </div>
        {model && (started || !inUse) && job(model)}
      </div>
    </>
  );
}
