import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/hooks";
import { Failure } from "../../components/Notice";
import { count } from "../../format";
import { useCanEdit } from "../../shell/caller";
import { linkTo } from "../../shell/route";
import { type ProposalCounts, type ProposedFact, review } from "./services";

/** What became of some proposals, with the way to the queue. */
export function Proposed({ graph, counts }: { graph: string; counts?: ProposalCounts }): JSX.Element {
  const others: [number | undefined, string][] = [
    [counts?.waiting, "waiting already"],
    [counts?.recorded, "in the graph already"],
    [counts?.decided, "decided before"],
    [counts?.ruledOut, "ruled out by the ontology"],
  ];
  return (
    <span>
      {count(counts?.queued ?? 0)} queued for <a href={linkTo("review", { graph })}>review</a>
      {others.map(([number, words]) => (number ? `, ${count(number)} ${words}` : ""))}.
    </span>
  );
}

interface Props {
  graph: string;
  facts: ProposedFact[];
  label?: string;
}

/** Sends suggestions to the graph's review queue. A reader sees nothing. */
export function ProposeButton({ graph, facts, label = "Send to review" }: Props): JSX.Element | null {
  const action = useAction();
  const key = JSON.stringify(facts);
  const [sent, setSent] = useState<{ key: string; counts?: ProposalCounts }>();
  const canEdit = useCanEdit();
  if (!canEdit || facts.length === 0) return null;
  const send = async (): Promise<void> =>
    setSent({ key, counts: (await review.call("proposeFacts", { graph, facts })).counts });
  return (
    <div role="status">
      {sent?.key === key ? (
        <Proposed graph={graph} counts={sent.counts} />
      ) : (
        <button type="button" disabled={action.busy} onClick={() => action.run(send)}>
          {label}
        </button>
      )}
      <Failure error={action.error} />
    </div>
  );
}
