import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/hooks";
import type { ModelVersion } from "../../api/messages";
import { latestRevision, links } from "../../api/services";
import { CheckField, Form, TextField } from "../../components/Fields";
import { FilePicker, usePickedFile } from "../../components/FilePicker";
import { JobPanel, showJob } from "../../components/JobPanel";
import { ModelCard } from "../../components/ModelCard";
import { Empty, Failure } from "../../components/Notice";
import { ReaderNotice, useCanEdit } from "../../shell/caller";

export function Training({ graph }: { graph: string }): JSX.Element {
  const validation = usePickedFile();
  const [seed, setSeed] = useState("0");
  const [promote, setPromote] = useState(true);
  const action = useAction();
  const blocked = !useCanEdit() || action.busy || (validation.upload && !validation.readable);
  const start = async (): Promise<void> => {
    const request = {
      graph,
      seed: Number(seed),
      noPromote: !promote,
      minRevision: await latestRevision(graph),
    };
    const { job } = await (validation.readable
      ? links.upload("trainLinkModel", request, validation.readable)
      : links.call("trainLinkModel", request));
    showJob(job);
  };
  return (
    <>
      <ReaderNotice doing="Training" />
      <section class="panel stack">
        <p class="muted">
          A model learns from the graph's facts and suggests links that no one has recorded. Without a
          validation file, some facts are held out to score it.
        </p>
        <FilePicker label="Validation file (optional)" picked={validation} />
        <Form onSubmit={() => action.run(start)}>
          <TextField label="Random seed" type="number" step={1} value={seed} onChange={setSeed} required />
          <CheckField
            label="Make it live, unless it loses to the baseline"
            value={promote}
            onChange={setPromote}
          />
          <button type="submit" class="primary" disabled={blocked}>
            Start training
          </button>
        </Form>
        <Failure error={action.error} />
      </section>
      <JobPanel<ModelVersion>
        process="link_prediction"
        subject={graph}
        kind="train"
        empty={
          <Empty title="No training yet">
            Root causes already work from the recorded facts. A model adds inferred ones.
          </Empty>
        }
      >
        {(version) => <ModelCard version={version} />}
      </JobPanel>
    </>
  );
}
