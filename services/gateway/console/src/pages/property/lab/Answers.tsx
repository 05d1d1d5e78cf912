import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../../api/hooks";
import type { LoggedAnswer } from "../../../api/messages";
import { datasetsOf } from "../../../api/services";
import { type Column, DataTable } from "../../../components/DataTable";
import { Dialog } from "../../../components/Dialog";
import { TextField } from "../../../components/Fields";
import { Loaded } from "../../../components/Notice";
import { Pager, usePaging } from "../../../components/Pager";
import { Panel } from "../../../components/Panel";
import { figure, when } from "../../../format";
import { useCanEdit } from "../../../shell/caller";
import { amend, linkTo, useRoute } from "../../../shell/route";
import { coilOf, parametersOf } from "../coil/coil";
import type { Live } from "../ModelPage";
import { Verdict } from "../Verdict";
import { isInput } from "../words";
import { NoAnswers } from "./LiveError";

function compared({ answer, outcome }: LoggedAnswer, target: string): ComponentChildren {
  const result = outcome?.numbers[target];
  const outside =
    result !== undefined &&
    (result < (answer?.numbers[`${target}/lower`] ?? result) ||
      result > (answer?.numbers[`${target}/upper`] ?? result));
  return (
    <>
      {figure(answer?.numbers[target])}
      <div class={`small ${outside ? "attention-text" : "muted"}`}>
        {outside && "▲ "}lab {figure(result)}
      </div>
    </>
  );
}

export function Answers({ live: { model, targets, card } }: { live: Live }): JSX.Element {
  const { id = "" } = useRoute().parameters;
  const paging = usePaging();
  const request = { model, id: id.trim(), pageSize: 25, pageToken: paging.pageToken };
  const query = useQuery([request], (signal) => datasetsOf("property").call("listAnswers", request, signal), {
    keep: true,
    delay: 100,
  });
  const [withdrawing, setWithdrawing] = useState<string>();
  const canEdit = useCanEdit();
  const columns: Column<LoggedAnswer>[] = [
    {
      header: "Coil",
      cell: ({ inputs }) =>
        inputs && (
          <a
            href={linkTo("property/coil", {
              model,
              from: `logged coil ${inputs.id}`,
              ...parametersOf(coilOf(card.columns.filter(isInput), inputs)),
            })}
          >
            {inputs.id}
          </a>
        ),
    },
    {
      header: "Answered",
      cell: ({ time, modelVersion }) => (
        <>
          {when(time)}
          <div class="muted small">version {modelVersion}</div>
        </>
      ),
    },
    { header: "Verdict", cell: ({ answer }) => <Verdict verdict={answer?.texts.verdict} /> },
    ...targets.map(
      (target): Column<LoggedAnswer> => ({
        header: target,
        kind: "number",
        cell: (row) => compared(row, target),
      }),
    ),
    {
      header: "Actions",
      kind: "actions",
      cell: ({ inputs, outcome }) =>
        canEdit &&
        outcome && (
          <button type="button" class="link" onClick={() => setWithdrawing(inputs?.id)}>
            Withdraw
          </button>
        ),
    },
  ];
  const search = (text: string): void => {
    paging.set([""]);
    amend({ id: text });
  };
  return (
    <Panel
      title="Logged answers"
      stale={query.stale}
      note="Newest first. ▲ marks a lab result outside the 90 % interval."
      controls={
        <TextField
          label="Coil id"
          hideLabel
          placeholder="Find a coil by its id"
          value={id}
          onChange={search}
        />
      }
    >
      <Loaded query={query}>
        {({ answers, nextPageToken }) => {
          if (answers.length === 0)
            return id ? <p class="muted">No answer is logged for “{id}”.</p> : <NoAnswers model={model} />;
          return (
            <>
              <DataTable label="Logged answers" rows={answers} columns={columns} />
              <Pager paging={paging} next={nextPageToken} />
            </>
          );
        }}
      </Loaded>
      {withdrawing && (
        <Dialog
          title={`Withdraw the results of ${withdrawing}?`}
          verb="Withdraw"
          onClose={() => setWithdrawing(undefined)}
          work={() => datasetsOf("property").call("withdrawOutcomes", { model, ids: [withdrawing] })}
        >
          <p>They no longer count for the live error or for later training. The logged answer stays.</p>
        </Dialog>
      )}
    </Panel>
  );
}
