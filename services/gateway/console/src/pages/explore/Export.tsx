import type { JSX } from "preact";
import { useAction } from "../../api/hooks";
import type { ExportContent } from "../../api/messages";
import { graphs } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Failure, Loading } from "../../components/Notice";

const exports: { name: string; content: ExportContent; holds: string }[] = [
  { name: "facts", content: "EXPORT_CONTENT_UNSPECIFIED", holds: "A row for each fact." },
  {
    name: "sources",
    content: "EXPORT_CONTENT_SOURCES",
    holds: "A row for each source of each fact, so that an import of it ranks causes the same.",
  },
  {
    name: "entities",
    content: "EXPORT_CONTENT_ENTITIES",
    holds: "A row for each entity, with its label, type, aliases and attributes.",
  },
  { name: "nodes", content: "EXPORT_CONTENT_NEO4J_NODES", holds: "The entities, for Neo4j's bulk import." },
  { name: "relationships", content: "EXPORT_CONTENT_NEO4J_RELATIONSHIPS", holds: "The facts, for the same." },
];

export function Export({ graph }: { graph: string }): JSX.Element {
  const action = useAction();
  return (
    <section class="panel stack narrow">
      <p class="muted">CSV files that open in a spreadsheet and can be imported again.</p>
      <DataTable
        label="Exports"
        rows={exports}
        columns={[
          { header: "Content", cell: ({ holds }) => holds },
          {
            header: "Actions",
            kind: "actions",
            cell: ({ name, content }) => (
              <button
                type="button"
                disabled={action.busy}
                onClick={() =>
                  action.run(() => graphs.download("exportTable", { graph, content }, `${graph}-${name}.csv`))
                }
              >
                Download {name}
              </button>
            ),
          },
        ]}
      />
      {action.busy && <Loading>Exporting…</Loading>}
      <Failure error={action.error} />
    </section>
  );
}
