import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../api/hooks";
import { links } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Form, plainOptions, SelectField } from "../../components/Fields";
import { JobPanel, showJob } from "../../components/JobPanel";
import { Empty, Failure, Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { chance, nameOf } from "../../format";
import { ReaderNotice, useCanEdit } from "../../shell/caller";
import { useRelations } from "../explore/Relations";
import { ProposeButton } from "../knowledge/Propose";
import type { Suggested } from "./messages";
import { Reasons } from "./Reasons";

export function Suggestions({ graph }: { graph: string }): JSX.Element {
  const [relation, setRelation] = useState("");
  const relations = useRelations(graph).data?.map(({ name }) => name) ?? [];
  const action = useAction();
  const blocked = !useCanEdit() || action.busy;
  const start = async (): Promise<void> =>
    showJob((await links.call("suggestLinks", { graph, relation })).job);
  return (
    <>
      <ReaderNotice doing="Searching" />
      <section class="panel stack">
        <Form onSubmit={() => action.run(start)}>
          <SelectField
            label="Relation"
            value={relation}
            options={[["", "Any"], ...plainOptions(relations)]}
            onChange={setRelation}
          />
          <button type="submit" class="primary" disabled={blocked}>
            Find missing facts
          </button>
        </Form>
        <Failure error={action.error} />
      </section>
      <JobPanel<Suggested>
        process="link_prediction"
        subject={graph}
        kind="suggest"
        empty={
          <Empty title="No search yet">The live model lists the likeliest facts that the graph lacks.</Empty>
        }
      >
        {(found) => <Found graph={graph} found={found} />}
      </JobPanel>
    </>
  );
}

function Found({ graph, found }: { graph: string; found: Suggested }): JSX.Element {
  const proposals = found.suggestions.map(({ fact, probability, reasons }) => ({
    triple: { head: fact?.head?.name, relation: fact?.relation, tail: fact?.tail?.name },
    origin: "ORIGIN_LINK_PREDICTION" as const,
    score: probability,
    why: reasons.map(({ text }) => text).join(" "),
  }));
  return (
    <Panel
      title="Likeliest missing facts"
      note={`Inferred by model version ${found.modelVersion} for graph revision ${found.graphRevision}, and confirmed by no one`}
      controls={<ProposeButton graph={graph} facts={proposals} />}
    >
      {found.notes.map((note) => (
        <Notice>{note}</Notice>
      ))}
      <DataTable
        label="Suggestions"
        rows={found.suggestions}
        columns={[
          { header: "Head", cell: ({ fact }) => nameOf(fact?.head) },
          { header: "Relation", cell: ({ fact }) => fact?.relation },
          { header: "Tail", cell: ({ fact }) => nameOf(fact?.tail) },
          { header: "Probability", kind: "number", cell: ({ probability }) => chance(probability) },
          { header: "Why", cell: ({ reasons }) => <Reasons reasons={reasons} /> },
        ]}
      />
    </Panel>
  );
}
