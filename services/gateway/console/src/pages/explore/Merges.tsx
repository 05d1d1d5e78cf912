import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/hooks";
import { EntityField } from "../../components/EntityField";
import { Form, TextField } from "../../components/Fields";
import { Failure, Notice } from "../../components/Notice";
import { ReaderNotice, useCanEdit } from "../../shell/caller";
import { linkTo } from "../../shell/route";
import { fusion } from "../knowledge/services";

export function Merges({ graph }: { graph: string }): JSX.Element {
  const [merge, setMerge] = useState({ kept: "", merged: "" });
  const [entity, setEntity] = useState("");
  const [done, setDone] = useState("");
  const action = useAction();
  const blocked = !useCanEdit() || action.busy;
  const write = (work: () => Promise<{ revision: number }>, does: string): void =>
    action.run(async () => setDone(`Revision ${(await work()).revision} ${does}.`));
  return (
    <section class="panel stack narrow">
      <ReaderNotice doing="Merging" />
      <p class="muted">
        A merge makes one entity's facts another's, with their sources, and its names the other's aliases.{" "}
        <a href={linkTo("review", { graph })}>Review</a> finds likely duplicates.
      </p>
      <Form
        onSubmit={() =>
          write(
            () => fusion.call("mergeEntities", { graph, merge }),
            `merged “${merge.merged}” into “${merge.kept}”`,
          )
        }
      >
        <EntityField
          graph={graph}
          label="Duplicate"
          value={merge.merged}
          onChange={(merged) => setMerge({ ...merge, merged })}
          required
        />
        <EntityField
          graph={graph}
          label="Entity that stays"
          value={merge.kept}
          onChange={(kept) => setMerge({ ...merge, kept })}
          required
        />
        <button type="submit" disabled={blocked}>
          Merge
        </button>
      </Form>
      <Form
        onSubmit={() =>
          write(() => fusion.call("unmergeEntity", { graph, entity }), `gave “${entity}” its facts back`)
        }
      >
        <TextField label="Name of a merged entity" value={entity} onChange={setEntity} required />
        <button type="submit" disabled={blocked}>
          Unmerge
        </button>
      </Form>
      <Failure error={action.error} />
      {done && !action.error && <Notice tone="done">{done}</Notice>}
    </section>
  );
}
