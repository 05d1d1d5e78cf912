import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/hooks";
import type { Upload } from "../../api/http";
import type { Evaluation, Job } from "../../api/messages";
import { modelsOf } from "../../api/services";
import { DataTable, SkippedRows } from "../../components/DataTable";
import { Form, SelectField } from "../../components/Fields";
import { FilePicker, usePickedFile } from "../../components/FilePicker";
import { JobPanel, showJob } from "../../components/JobPanel";
import { Empty, Failure, Notice } from "../../components/Notice";
import { count, decimal } from "../../format";
import { ReaderNotice, useCanEdit } from "../../shell/caller";

interface Props {
  process: string;
  graph: string;
  submit: (request: { graph: string; version: number }, test: Upload) => Promise<{ job?: Job }>;
}

/** Scores a graph's model on a file of facts. */
export function Evaluate({ process, graph, submit }: Props): JSX.Element {
  const test = usePickedFile();
  const [version, setVersion] = useState("0");
  const { data } = useQuery([process, graph], (signal) =>
    modelsOf(process).call("listModelVersions", { model: graph }, signal),
  );
  const versions = data?.versions.map((each): [string, string] => [
    `${each.version}`,
    `Version ${each.version}`,
  ]);
  const action = useAction();
  const blocked = !useCanEdit() || action.busy || !test.readable;
  const start = async (): Promise<void> => {
    if (!test.readable) return;
    showJob((await submit({ graph, version: Number(version) }, test.readable)).job);
  };
  return (
    <>
      <ReaderNotice doing="Evaluating" />
      <section class="panel stack">
        <FilePicker label="Test file" picked={test} />
        <Form onSubmit={() => action.run(start)}>
          <SelectField
            label="Model"
            value={version}
            options={[["0", "The live version"], ...(versions ?? [])]}
            onChange={setVersion}
          />
          <button type="submit" class="primary" disabled={blocked}>
            Evaluate
          </button>
        </Form>
        <Failure error={action.error} />
      </section>
      <JobPanel<Evaluation>
        process={process}
        subject={graph}
        kind="evaluate"
        empty={
          <Empty title="No evaluation yet">
            Choose a file of true facts (head, relation, tail) that the model was not trained on.
          </Empty>
        }
      >
        {(evaluation) => <Scores evaluation={evaluation} />}
      </JobPanel>
    </>
  );
}

function Scores({ evaluation }: { evaluation: Evaluation }): JSX.Element {
  return (
    <section class="panel stack narrow">
      <div class="panel-head">
        <h2>Scores of version {evaluation.modelVersion}</h2>
        <span class="muted">Trained on graph revision {evaluation.graphRevision}</span>
      </div>
      {evaluation.notes.map((note) => (
        <Notice tone="attention">{note}</Notice>
      ))}
      <DataTable
        label="Evaluation"
        rows={evaluation.rows}
        columns={[
          { header: "Queries", cell: (row) => row.subset },
          { header: "Number", kind: "number", cell: (row) => count(row.queries) },
          { header: "MRR", kind: "number", cell: (row) => decimal(row.mrr) },
          { header: "Hits@1", kind: "number", cell: (row) => decimal(row.hitsAt1) },
          { header: "Hits@3", kind: "number", cell: (row) => decimal(row.hitsAt3) },
          { header: "Hits@10", kind: "number", cell: (row) => decimal(row.hitsAt10) },
          { header: "Baseline MRR", kind: "number", cell: (row) => decimal(row.baselineMrr) },
        ]}
      />
      <p class="muted">
        The true answer is ranked among all entities, other true answers aside. MRR is the mean of 1 / rank,
        and Hits@10 is the share ranked in the first 10. For all of them, 1 is best.
      </p>
      <SkippedRows rows={evaluation.skippedRows} />
    </section>
  );
}
