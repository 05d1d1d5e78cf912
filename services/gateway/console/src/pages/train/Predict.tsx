import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/hooks";
import type { Predictions } from "../../api/messages";
import { latestRevision, links } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { EntityField } from "../../components/EntityField";
import { Form, TextField } from "../../components/Fields";
import { FilePicker, usePickedFile } from "../../components/FilePicker";
import { Failure, Loading } from "../../components/Notice";
import { decimal, nameOf } from "../../format";
import { useRelations } from "../explore/Relations";

export function Predict({ graph }: { graph: string }): JSX.Element {
  const [head, setHead] = useState("");
  const [relation, setRelation] = useState("");
  const [tail, setTail] = useState("");
  const file = usePickedFile();
  const relations = useRelations(graph).data?.map(({ name }) => name);
  const [answer, setAnswer] = useState<Predictions>();
  const action = useAction();
  const predict = async (): Promise<void> => {
    setAnswer(undefined);
    const request = { graph, minRevision: await latestRevision(graph) };
    setAnswer(
      await (file.readable
        ? links.upload("predictLinks", request, file.readable)
        : links.call("predictLinks", { ...request, queries: [{ head, relation, tail }] })),
    );
  };
  return (
    <>
      <section class="panel">
        <Form stacked onSubmit={() => action.run(predict)}>
          <p class="muted">Leave one of the three empty, and the live model ranks what could stand there.</p>
          {!file.upload && (
            <div class="row">
              <EntityField graph={graph} label="Head" value={head} onChange={setHead} wide />
              <TextField
                label="Relation"
                value={relation}
                onChange={setRelation}
                suggestions={relations}
                wide
              />
              <EntityField graph={graph} label="Tail" value={tail} onChange={setTail} wide />
            </div>
          )}
          <FilePicker label="Or a file of such rows" picked={file} />
          <div class="row centred">
            <button type="submit" class="primary" disabled={action.busy || (file.upload && !file.readable)}>
              Predict
            </button>
            {action.busy && <Loading>Ranking…</Loading>}
          </div>
          <Failure error={action.error} />
        </Form>
      </section>
      {answer && <Candidates answer={answer} />}
    </>
  );
}

function Candidates({ answer }: { answer: Predictions }): JSX.Element {
  const rows = answer.predictions.flatMap(({ row, query, candidates, error }) => {
    const asked = [query?.head, query?.relation, query?.tail].map((part) => part || "?").join(" · ");
    if (candidates.length === 0)
      return [{ row, asked, rank: 0, text: `✕ ${error || "No candidate"}`, score: "" }];
    return candidates.map((candidate, index) => ({
      row,
      asked,
      rank: index + 1,
      text: nameOf(candidate),
      score: decimal(candidate.score, 2),
    }));
  });
  return (
    <section class="panel stack">
      <div class="panel-head">
        <h2>
          Candidates <span class="badge inferred">inferred</span>
        </h2>
        <span class="muted">
          Model version {answer.modelVersion}. Answers that revision {answer.graphRevision} records are left
          out. A score is not a probability.
        </span>
      </div>
      <DataTable
        label="Candidates"
        rows={rows}
        columns={[
          { header: "Row", kind: "number", cell: ({ row, rank }) => rank <= 1 && row },
          { header: "Query", cell: ({ asked, rank }) => rank <= 1 && asked },
          { header: "Rank", kind: "number", cell: ({ rank }) => rank || "" },
          {
            header: "Candidate",
            cell: ({ text, rank }) => <span class={rank ? "" : "error-text"}>{text}</span>,
          },
          { header: "Score", kind: "number", cell: ({ score }) => score },
        ]}
      />
    </section>
  );
}
