import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../../../components/Dialog";
import { EntityField } from "../../../components/EntityField";
import { TextField } from "../../../components/Fields";
import { counted, nameOf } from "../../../format";
import { EntityLink } from "../../explore/facts";
import { Reason } from "../evidence";
import type { Decision, ReviewItem } from "../services";

/** A merge reads from the entity that goes to the one that stays. */
const endsOf = ({ merge, ends }: ReviewItem): ReviewItem["ends"] => (merge ? ends.toReversed() : ends);

const verbOf = ({ triple }: ReviewItem): string => triple?.relation ?? "merge into";

export const itemText = (item: ReviewItem): string =>
  endsOf(item)
    .map(({ entity }) => nameOf(entity))
    .join(` ${verbOf(item)} `);

export function ItemView({ graph, item }: { graph: string; item: ReviewItem }): JSX.Element {
  const [from, to] = endsOf(item).map(({ entity, isNew, factCount }) =>
    isNew ? (
      <>
        {nameOf(entity)} <span class="badge">new</span>
      </>
    ) : (
      <>
        <EntityLink graph={graph} entity={entity} />
        {item.merge && <span class="muted"> ({counted(factCount, "fact")})</span>}
      </>
    ),
  );
  return (
    <div class="proposal">
      <div>
        {from} <em>{verbOf(item)}</em> {to}
      </div>
      {item.bases.slice(0, 2).map((basis) => (
        <div class="muted small">
          <Reason graph={graph} basis={basis} />
        </div>
      ))}
      {item.basisCount > 2 && (
        <div class="muted small">and {counted(item.basisCount - 2, "more reason")}</div>
      )}
    </div>
  );
}

interface CorrectProps {
  graph: string;
  item: ReviewItem;
  decide: (decision: Decision) => void;
  onClose: () => void;
}

export function CorrectDialog({ graph, item, decide, onClose }: CorrectProps): JSX.Element {
  const [corrected, setCorrected] = useState({ head: "", relation: "", tail: "", ...item.triple });
  const field = (part: "head" | "relation" | "tail") => ({
    value: corrected[part],
    onChange: (text: string) => setCorrected({ ...corrected, [part]: text }),
    required: true,
  });
  return (
    <Dialog
      title="Correct the fact"
      verb="Accept as corrected"
      work={async () => decide({ id: item.id, state: "REVIEW_STATE_ACCEPTED", corrected })}
      onClose={onClose}
    >
      <EntityField graph={graph} label="Head" {...field("head")} />
      <TextField label="Relation" {...field("relation")} />
      <EntityField graph={graph} label="Tail" {...field("tail")} />
    </Dialog>
  );
}
