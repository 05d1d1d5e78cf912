import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import { DataTable } from "../../../components/DataTable";
import { Empty, Loaded } from "../../../components/Notice";
import { Pager, usePaging } from "../../../components/Pager";
import { Panel } from "../../../components/Panel";
import { count, counted, when } from "../../../format";
import { ReaderNotice, useCanEdit } from "../../../shell/caller";
import { GraphPage, useGraphs } from "../../../shell/GraphPage";
import { linkTo, useRoute } from "../../../shell/route";
import { texts } from "../services";
import { AddDocument } from "./AddDocument";
import { Sentences } from "./Sentences";

export function DocumentsPage(): JSX.Element {
  const { document, sentence, graph: linked } = useRoute().parameters;
  const canEdit = useCanEdit();
  const noGraph = useGraphs(linked).data?.length === 0;
  return (
    <div class="stack">
      <GraphPage page="documents" title="Documents">
        {(graph) =>
          document ? (
            <Document
              key={`${document} ${sentence}`}
              graph={graph}
              id={Number(document)}
              sentence={Number(sentence ?? 0)}
            />
          ) : (
            <>
              <ReaderNotice doing="Reading a document" />
              {canEdit && <AddDocument graph={graph} />}
              <Documents graph={graph} />
            </>
          )
        }
      </GraphPage>
      {noGraph && canEdit && <AddDocument />}
    </div>
  );
}

function Documents({ graph }: { graph: string }): JSX.Element {
  const paging = usePaging();
  const request = { graph, pageToken: paging.pageToken };
  const query = useQuery([request], (signal) => texts.call("listDocuments", request, signal));
  return (
    <Loaded query={query}>
      {({ documents, nextPageToken }) =>
        documents.length === 0 ? (
          <Empty title="There is no document yet">
            What a report or a work order states waits for review, with a link to its sentence.
          </Empty>
        ) : (
          <Panel title="Kept documents">
            <DataTable
              label="Documents"
              rows={documents}
              columns={[
                {
                  header: "Document",
                  cell: ({ id, name }) => (
                    <a href={linkTo("documents", { graph, document: String(id) })}>{name}</a>
                  ),
                },
                { header: "Sentences", kind: "number", cell: ({ sentenceCount }) => count(sentenceCount) },
                { header: "Findings", kind: "number", cell: ({ findingCount }) => count(findingCount) },
                { header: "Text model", cell: ({ model }) => model },
                { header: "Added", cell: ({ author, createTime }) => `${author}, ${when(createTime)}` },
              ]}
            />
            <Pager paging={paging} next={nextPageToken} />
          </Panel>
        )
      }
    </Loaded>
  );
}

function Document({ graph, id, sentence }: { graph: string; id: number; sentence: number }): JSX.Element {
  const paging = usePaging();
  // A linked sentence comes with the few before it.
  const first = Math.max(1, sentence - 3);
  const request = { graph, document: id, first, pageToken: paging.pageToken };
  const query = useQuery([request], (signal) => texts.call("listSentences", request, signal));
  return (
    <Loaded query={query}>
      {({ document, sentences, nextPageToken }) => (
        <Panel
          title={document?.name ?? ""}
          note={`${counted(document?.sentenceCount ?? 0, "sentence")}, added by ${document?.author}, ${when(document?.createTime)}`}
        >
          <nav class="chips start" aria-label="Next steps">
            <a href={linkTo("documents", { graph })}>All documents</a>
            {first > 1 && <a href={linkTo("documents", { graph, document: String(id) })}>From the start</a>}
            <a href={linkTo("review", { graph, origin: "ORIGIN_EXTRACTION" })}>Review the findings</a>
          </nav>
          <Sentences sentences={sentences} marked={sentence} />
          <Pager paging={paging} next={nextPageToken} />
        </Panel>
      )}
    </Loaded>
  );
}
