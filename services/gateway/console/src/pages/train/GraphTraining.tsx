import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/hooks";
import type { Upload } from "../../api/http";
import type { Job } from "../../api/messages";
import { latestRevision } from "../../api/services";
import { CheckField, Form, TextField } from "../../components/Fields";
import { FilePicker, usePickedFile } from "../../components/FilePicker";
import { showJob } from "../../components/JobPanel";
import { Failure } from "../../components/Notice";
import { useCanEdit } from "../../shell/caller";

export interface TrainingRequest {
  graph: string;
  seed: number;
  noPromote: boolean;
  minRevision: number;
}

interface Props {
  graph: string;
  /** The text of the button. */
  verb: string;
  submit: (request: TrainingRequest, validation: Upload | undefined) => Promise<{ job?: Job }>;
  /** Whether it takes a validation file. */
  validates?: boolean;
  /** The method's own settings. */
  fields?: ComponentChildren;
  /** Above the validation file. */
  children: ComponentChildren;
}

/** Starts a job that learns from a graph as it is now, and opens it in the page's JobPanel. */
export function GraphTraining({
  graph,
  verb,
  submit,
  validates = true,
  fields,
  children,
}: Props): JSX.Element {
  const validation = usePickedFile();
  const [seed, setSeed] = useState("0");
  const [promote, setPromote] = useState(true);
  const action = useAction();
  const blocked = !useCanEdit() || action.busy || (validates && validation.upload && !validation.readable);
  const start = async (): Promise<void> => {
    const request = {
      graph,
      seed: Number(seed),
      noPromote: !promote,
      minRevision: await latestRevision(graph),
    };
    showJob((await submit(request, validates ? validation.readable : undefined)).job);
  };
  return (
    <section class="panel stack">
      {children}
      {validates && <FilePicker label="Validation file (optional)" picked={validation} />}
      <Form onSubmit={() => action.run(start)}>
        {fields}
        <TextField label="Random seed" type="number" step={1} value={seed} onChange={setSeed} required />
        <CheckField
          label="Make it live, unless it loses to the baseline"
          value={promote}
          onChange={setPromote}
        />
        <button type="submit" class="primary" disabled={blocked}>
          {verb}
        </button>
      </Form>
      <Failure error={action.error} />
    </section>
  );
}
