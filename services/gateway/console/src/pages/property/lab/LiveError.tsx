import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../../api/hooks";
import type { LiveReport, RecordedOutcomes } from "../../../api/messages";
import { datasetsOf, properties } from "../../../api/services";
import { Bar } from "../../../components/Bar";
import { ColumnField, columnIn } from "../../../components/ColumnField";
import { DataTable, SkippedRows } from "../../../components/DataTable";
import { Form } from "../../../components/Fields";
import { FilePicker, usePickedFile } from "../../../components/FilePicker";
import { Empty, Failure, Loaded, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { count, counted, decimal, figure, percent, signed } from "../../../format";
import { ReaderNotice, useCanEdit } from "../../../shell/caller";
import { linkTo } from "../../../shell/route";
import type { Live } from "../ModelPage";

const shift = 0.25;

export function NoAnswers({ model }: { model: string }): JSX.Element {
  return (
    <Empty title="No answers are logged yet">
      An answer is logged when its coil has an id: from the MES, or from a{" "}
      <a href={linkTo("property/batch", { model })}>batch</a> with a column of ids. Lab results join by that
      id.
    </Empty>
  );
}

export function LiveError({ live }: { live: Live }): JSX.Element {
  const { model } = live;
  const report = useQuery([model], (signal) => properties.call("getLiveReport", { model }, signal), {
    poll: () => 10_000,
  });
  return (
    <>
      <ReaderNotice doing="Recording lab results" />
      {useCanEdit() && <Recording live={live} />}
      <Loaded query={report}>
        {(data) =>
          data.answers === 0 ? (
            <NoAnswers model={model} />
          ) : (
            <div class="halves close">
              <Errors report={data} />
              <Drift report={data} />
            </div>
          )
        }
      </Loaded>
    </>
  );
}

function Recording({ live: { model, targets } }: { live: Live }): JSX.Element {
  const file = usePickedFile();
  const [ids, setIds] = useState("id");
  const [outcome, setOutcome] = useState<RecordedOutcomes>();
  const action = useAction();
  const upload = file.readable;
  const idColumn = columnIn(file, ids);
  const record = async (): Promise<void> => {
    if (!upload) return;
    setOutcome(await datasetsOf("property").upload("recordOutcomes", { model, idColumn }, upload));
    file.set(undefined);
  };
  return (
    <Panel
      title="Record results"
      note={`A coil's id, and ${targets.join(" or ")}. A later value corrects an earlier one.`}
    >
      <Form stacked onSubmit={() => action.run(record)}>
        <FilePicker label="Sheet of lab results" picked={file} />
        {upload && (
          <div class="row">
            <ColumnField
              label="Column of coil ids"
              file={file}
              none="Choose one"
              value={idColumn}
              onChange={setIds}
              required
            />
            <button type="submit" class="primary" disabled={action.busy}>
              Record
            </button>
          </div>
        )}
        <Failure error={action.error} />
      </Form>
      {outcome && !file.upload && (
        <>
          <Notice tone={outcome.withoutAnswer > 0 ? "attention" : "done"}>
            Recorded the results of {counted(outcome.recorded, "coil")}.
            {outcome.withoutAnswer > 0 &&
              ` ${counted(outcome.withoutAnswer, "of them has", "of them have")} no logged answer, and will count once there is one.`}
          </Notice>
          <SkippedRows rows={outcome.skippedRows} />
        </>
      )}
    </Panel>
  );
}

function Errors({ report: { errors, newOutcomes, retrainAfter } }: { report: LiveReport }): JSX.Element {
  return (
    <Panel title="Live error" note="Of the latest answers that have a lab result.">
      <DataTable
        label="Live error"
        rows={errors}
        columns={[
          { header: "Target", cell: ({ target }) => target },
          { header: "Results", kind: "number", cell: ({ outcomes }) => count(outcomes) },
          { header: "MAE", kind: "number", cell: ({ mae }) => <strong>{figure(mae, 3)}</strong> },
          { header: "Expected", kind: "number", cell: ({ expectedMae }) => figure(expectedMae, 3) },
          { header: "Bias", kind: "number", cell: ({ bias }) => signed(bias) },
          { header: "In interval", kind: "number", cell: ({ coverage }) => percent(coverage) },
        ]}
      />
      <p class="muted small">
        A positive bias means that predictions run high. About 90 % of results should be in their interval.
      </p>
      <p>
        {counted(newOutcomes, "result")} since the last training.{" "}
        {retrainAfter > 0
          ? `The model trains again by itself at ${count(retrainAfter)}.`
          : "Automatic retraining is off."}
      </p>
    </Panel>
  );
}

function Drift({ report: { drift, answers } }: { report: LiveReport }): JSX.Element {
  const all = [shift, ...drift.map(({ index }) => index)];
  return (
    <Panel title="Drift" note={`The latest ${counted(answers, "coil")} against the training data.`}>
      {drift.length === 0 ? (
        <p class="muted">Drift is measured from 100 logged answers on.</p>
      ) : (
        <>
          <DataTable
            label="Drift"
            rows={drift}
            first={10}
            columns={[
              {
                header: "Input",
                cell: ({ input, index }) => (
                  <>
                    {input} {index > shift && <span class="attention-text whole">▲ shifted</span>}
                  </>
                ),
              },
              { header: "Index", kind: "number", cell: ({ index }) => decimal(index, 2) },
              { header: "", kind: "bar", cell: ({ index }) => <Bar value={index} all={all} /> },
            ]}
          />
          <p class="muted small">
            The population stability index, less what chance gives for this many heats. Above {shift} is
            usually taken as a shift.
          </p>
        </>
      )}
    </Panel>
  );
}
