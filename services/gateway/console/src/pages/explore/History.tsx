import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/hooks";
import { graphs } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Dialog } from "../../components/Dialog";
import { Loaded, Notice } from "../../components/Notice";
import { Pager, usePaging } from "../../components/Pager";
import { counted, when } from "../../format";
import { useCanEdit } from "../../shell/caller";
import { DeleteGraph } from "./DeleteGraph";

export function History({ graph }: { graph: string }): JSX.Element {
  const paging = usePaging();
  const request = { graph, pageSize: 50, pageToken: paging.pageToken };
  const query = useQuery([request], (signal) => graphs.call("listRevisions", request, signal));
  const [asked, setAsked] = useState<{ number: number; file: string; summary: string }>();
  const [done, setDone] = useState("");
  const canEdit = useCanEdit();
  const undo = async (revision: number): Promise<void> => {
    const { removedFacts } = await graphs.call("undoRevision", { graph, revision });
    setDone(`Revision ${revision} is undone, which removed ${counted(removedFacts, "fact")}.`);
  };
  return (
    <section class="panel stack">
      {done && <Notice tone="done">{done}</Notice>}
      <Loaded query={query}>
        {({ revisions, nextPageToken }) => (
          <>
            <DataTable
              label="Revisions"
              rows={revisions}
              columns={[
                { header: "Revision", kind: "number", cell: ({ number }) => number },
                { header: "Change", cell: ({ summary }) => summary },
                { header: "By", cell: ({ author }) => author },
                { header: "When", cell: ({ time }) => when(time) },
                {
                  header: "Actions",
                  kind: "actions",
                  cell: (revision) =>
                    revision.undoneBy > 0 ? (
                      <span class="muted">undone by revision {revision.undoneBy}</span>
                    ) : (
                      canEdit &&
                      revision.reversible && (
                        <button type="button" onClick={() => setAsked(revision)}>
                          Undo
                        </button>
                      )
                    ),
                },
              ]}
            />
            <Pager paging={paging} next={nextPageToken} />
          </>
        )}
      </Loaded>
      <DeleteGraph graph={graph} />
      {asked && (
        <Dialog
          title={asked.file ? `Undo the import of ${asked.file}?` : `Undo revision ${asked.number}?`}
          verb={asked.file ? "Undo the import" : "Undo the revision"}
          work={() => undo(asked.number)}
          onClose={() => setAsked(undefined)}
        >
          <p>
            {asked.file
              ? "Its facts are removed, except those that another file or a person also gave."
              : `It ${asked.summary}. Merged entities part, and reviewed items wait again.`}
          </p>
        </Dialog>
      )}
    </section>
  );
}
