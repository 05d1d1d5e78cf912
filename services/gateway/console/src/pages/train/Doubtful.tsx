import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { latestRevision, links } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Loaded, Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { count, figure, nameOf } from "../../format";
import { linkTo } from "../../shell/route";

/** The recorded facts that the live model finds least plausible. */
export function Doubtful({ graph }: { graph: string }): JSX.Element {
  const query = useQuery([graph], async (signal) =>
    links.call("scoreTriples", { graph, top: 300, minRevision: await latestRevision(graph) }, signal),
  );
  return (
    <Loaded query={query}>
      {({ triples, notes, modelVersion, graphRevision }) => (
        <Panel
          title="Least plausible facts"
          note={`Model version ${modelVersion}, graph revision ${graphRevision}`}
        >
          <p class="muted">
            These fit the rest of the graph worst. Each is either an error or unlike anything else: follow its
            head to check its sources.
          </p>
          {notes.map((note) => (
            <Notice>{note}</Notice>
          ))}
          <DataTable
            label="Least plausible facts"
            rows={triples}
            first={30}
            columns={[
              { header: "Rank", kind: "number", cell: ({ row }) => row },
              {
                header: "Head",
                cell: ({ fact }) => (
                  <a href={linkTo("explore", { graph, entity: fact?.head?.name })}>{nameOf(fact?.head)}</a>
                ),
              },
              { header: "Relation", cell: ({ fact }) => fact?.relation },
              { header: "Tail", cell: ({ fact }) => nameOf(fact?.tail) },
              { header: "Sources", kind: "number", cell: ({ fact }) => count(fact?.sourceCount ?? 0) },
              {
                header: "Plausibility, 0 to 1",
                kind: "number",
                cell: ({ plausibility }) => figure(plausibility, 2),
              },
            ]}
          />
        </Panel>
      )}
    </Loaded>
  );
}
