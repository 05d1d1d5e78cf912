import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../../api/hooks";
import { DataTable } from "../../../components/DataTable";
import { SelectField, TextField } from "../../../components/Fields";
import { Empty, Failure, Loaded, Notice } from "../../../components/Notice";
import { Pager, usePaging } from "../../../components/Pager";
import { counted, decimal, when } from "../../../format";
import { ReaderNotice, useCanEdit } from "../../../shell/caller";
import { GraphPage } from "../../../shell/GraphPage";
import { amend, linkTo, useRoute } from "../../../shell/route";
import { originNames } from "../evidence";
import { Proposed } from "../Propose";
import {
  fusion,
  type Origin,
  type ProposalCounts,
  type ReviewItem,
  type ReviewState,
  review,
} from "../services";
import { useDeciding } from "./decisions";
import { ItemView } from "./Item";
import { Queue } from "./Queue";

const waiting = "REVIEW_STATE_WAITING";
const states: [ReviewState, string][] = [
  [waiting, "Waiting"],
  ["REVIEW_STATE_ACCEPTED", "Accepted"],
  ["REVIEW_STATE_REJECTED", "Rejected"],
];

export function ReviewPage(): JSX.Element {
  return (
    <GraphPage page="review" title="Review">
      {(graph) => <Review graph={graph} />}
    </GraphPage>
  );
}

function Review({ graph }: { graph: string }): JSX.Element {
  const { state = waiting, origin = "ORIGIN_UNSPECIFIED", score = "" } = useRoute().parameters;
  const filter = { graph, state: state as ReviewState, origin: origin as Origin, minScore: Number(score) };
  const action = useAction();
  const [found, setFound] = useState<ProposalCounts>();
  const canEdit = useCanEdit();
  return (
    <>
      <ReaderNotice doing="Deciding" />
      <section class="panel stack">
        <div class="row">
          <SelectField
            label="Show"
            value={state}
            options={states}
            onChange={(next) => amend({ state: next })}
          />
          <SelectField
            label="From"
            value={origin}
            options={Object.entries(originNames)}
            onChange={(next) => amend({ origin: next })}
          />
          <TextField
            label="Least score"
            type="number"
            step="any"
            value={score}
            onChange={(next) => amend({ score: next })}
          />
          {canEdit && (
            <button
              type="button"
              disabled={action.busy}
              onClick={() =>
                action.run(async () => setFound((await fusion.call("findDuplicates", { graph })).counts))
              }
            >
              Find duplicates
            </button>
          )}
        </div>
        <Failure error={action.error} />
        {found && (
          <Notice>
            Duplicates: <Proposed graph={graph} counts={found} />
          </Notice>
        )}
        <Items key={JSON.stringify(filter)} filter={filter} />
      </section>
    </>
  );
}

interface Filter {
  graph: string;
  state: ReviewState;
  origin: Origin;
  minScore: number;
}

function Items({ filter }: { filter: Filter }): JSX.Element {
  const { graph, state } = filter;
  const paging = usePaging();
  const request = { ...filter, pageSize: 100, pageToken: paging.pageToken };
  const query = useQuery([request], (signal) => review.call("listReviewItems", request, signal));
  const deciding = useDeciding(graph);
  const { gone, last } = deciding;
  const decides = useCanEdit() && state === waiting;
  return (
    <Loaded query={query}>
      {({ items, totalSize, nextPageToken }) => {
        const left = items.filter(({ id }) => !gone.includes(id));
        return (
          <>
            <p role="status">
              {counted(totalSize - items.length + left.length, "item")}.{" "}
              {last && (
                <>
                  Revision {last.revision} {last.accepted ? "accepted" : "rejected"}{" "}
                  {counted(last.ids.length, "item")}.{" "}
                  <button type="button" class="link" onClick={deciding.undo}>
                    Undo
                  </button>
                </>
              )}
            </p>
            <Failure error={deciding.error} />
            {decides ? (
              <Queue graph={graph} items={left} deciding={deciding} />
            ) : (
              left.length > 0 && <Listed graph={graph} items={left} />
            )}
            {totalSize === 0 && state === waiting && (
              <Empty title="Nothing waits">
                Findings from <a href={linkTo("documents", { graph })}>documents</a>, duplicates, and
                suggestions of <a href={linkTo("train", { graph })}>link models</a> and{" "}
                <a href={linkTo("rules", { graph })}>rules</a> wait here. None enters the graph until someone
                accepts it.
              </Empty>
            )}
            <Pager paging={paging} next={nextPageToken} />
          </>
        );
      }}
    </Loaded>
  );
}

function Listed({ graph, items }: { graph: string; items: ReviewItem[] }): JSX.Element {
  return (
    <DataTable
      label="Items"
      rows={items}
      columns={[
        { header: "Score", kind: "number", cell: ({ score }) => decimal(score, 2) },
        { header: "Proposal", cell: (item) => <ItemView graph={graph} item={item} /> },
        {
          header: "Decided",
          cell: ({ reviewer, decideTime, revision }) =>
            reviewer && `${reviewer}, ${when(decideTime)}, revision ${revision}`,
        },
      ]}
    />
  );
}
