import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import type { LiveReport } from "../../../api/messages";
import { properties } from "../../../api/services";
import { Bar } from "../../../components/Bar";
import { DataTable } from "../../../components/DataTable";
import { Empty, Loaded } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { RecordOutcomes } from "../../../components/RecordOutcomes";
import { count, counted, decimal, figure, percent, signed } from "../../../format";
import { ReaderNotice, useCanEdit } from "../../../shell/caller";
import { linkTo } from "../../../shell/route";
import type { Live } from "../ModelPage";

/** The stability index above which an input counts as shifted. */
export const shift = 0.25;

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
      {useCanEdit() && (
        <RecordOutcomes
          process="property"
          model={model}
          unit="coil"
          label="Sheet of lab results"
          columns={live.targets.join(" or ")}
        />
      )}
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
