import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Fact } from "../../api/messages";
import { graphs } from "../../api/services";
import { Dialog } from "../../components/Dialog";
import { EntityField } from "../../components/EntityField";
import { TextField } from "../../components/Fields";
import { Notice } from "../../components/Notice";
import { counted, nameOf } from "../../format";
import { tripleOf } from "./facts";
import { useRelations } from "./Relations";

interface Props {
  graph: string;
  onClose: () => void;
}

/** Edits `fact`, or without one adds a fact whose tail starts as `tail`. */
export function FactDialog({
  graph,
  onClose,
  fact,
  tail = "",
}: Props & { fact?: Fact; tail?: string }): JSX.Element {
  const before = fact && tripleOf(fact);
  const [triple, setTriple] = useState(before ?? { head: "", relation: "", tail });
  const [weight, setWeight] = useState(String(fact?.weight ?? ""));
  const relations = useRelations(graph).data?.map(({ name }) => name);
  // A new weight alone is set by adding the fact again, which keeps its sources.
  const replaced =
    before !== undefined &&
    (JSON.stringify(before) !== JSON.stringify(triple) || (weight === "" && fact?.weight !== undefined));
  const save = (): Promise<unknown> =>
    graphs.call("editFacts", {
      graph,
      remove: replaced ? [before] : [],
      add: [{ ...triple, weight: weight === "" ? undefined : Number(weight) }],
    });
  const field = (part: "head" | "relation" | "tail") => ({
    value: triple[part],
    onChange: (text: string) => setTriple({ ...triple, [part]: text }),
    required: true,
  });
  return (
    <Dialog title={fact ? "Edit the fact" : "Add a fact"} verb="Save" work={save} onClose={onClose}>
      <EntityField graph={graph} label="Head" {...field("head")} />
      <TextField label="Relation" suggestions={relations} {...field("relation")} />
      <EntityField graph={graph} label="Tail" {...field("tail")} />
      <div class="row">
        <TextField label="Weight (optional)" type="number" step="any" value={weight} onChange={setWeight} />
        <button type="button" onClick={() => setTriple({ ...triple, head: triple.tail, tail: triple.head })}>
          Swap head and tail
        </button>
      </div>
      {fact && replaced && (
        <Notice tone="attention">
          This replaces the fact. Its {counted(fact.sourceCount, "source")} will be removed, and you become
          the source of the new one.
        </Notice>
      )}
    </Dialog>
  );
}

export function DeleteFactDialog({ graph, onClose, fact }: Props & { fact: Fact }): JSX.Element {
  const remove = (): Promise<unknown> => graphs.call("editFacts", { graph, remove: [tripleOf(fact)] });
  return (
    <Dialog title="Delete this fact?" verb="Delete" work={remove} onClose={onClose}>
      <p>
        <strong>{nameOf(fact.head)}</strong> {fact.relation} <strong>{nameOf(fact.tail)}</strong>
      </p>
      <p class="muted">It goes with its {counted(fact.sourceCount, "source")}.</p>
    </Dialog>
  );
}
