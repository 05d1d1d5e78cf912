import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { DataTable } from "../../components/DataTable";
import { Empty, Loaded, Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { count } from "../../format";
import { GraphPage } from "../../shell/GraphPage";
import { linkTo } from "../../shell/route";
import { EntityLink } from "../explore/facts";
import { Evidence } from "./evidence";
import { type IssueKind, ontology } from "./services";

const titles: Record<IssueKind, string> = {
  ISSUE_KIND_UNSPECIFIED: "",
  ISSUE_KIND_UNDEFINED: "Not in the ontology",
  ISSUE_KIND_WRONG_TYPE: "Wrong types",
  ISSUE_KIND_CARDINALITY: "Too many or too few facts",
  ISSUE_KIND_ATTRIBUTE: "Wrong or missing attributes",
  ISSUE_KIND_CONTRADICTION: "Contradictions",
  ISSUE_KIND_CYCLE: "Causal cycles",
  ISSUE_KIND_NO_CAUSE: "Defects without a cause",
  ISSUE_KIND_NO_REMEDY: "Defects without a remedy",
};

export function ChecksPage(): JSX.Element {
  return (
    <GraphPage page="checks" title="Checks">
      {(graph) => <Checks graph={graph} />}
    </GraphPage>
  );
}

function Checks({ graph }: { graph: string }): JSX.Element {
  const query = useQuery([graph], (signal) => ontology.call("checkGraph", { graph }, signal));
  return (
    <Loaded query={query}>
      {({ issues, counts, hasOntology }) => (
        <>
          {!hasOntology && (
            <Notice>
              Types, cardinalities and attributes are checked once the graph has an{" "}
              <a href={linkTo("ontology", { graph })}>ontology</a>.
            </Notice>
          )}
          {counts.length === 0 && (
            <Empty title="No issue">
              There is no contradiction or cycle, and every defect has a cause and a remedy.
            </Empty>
          )}
          {counts.map(({ kind, count: total }) => {
            const listed = issues.filter((issue) => issue.kind === kind);
            return (
              <Panel
                key={kind}
                title={titles[kind]}
                note={`${listed.length < total ? `The first ${listed.length} of ` : ""}${count(total)}`}
              >
                <DataTable
                  label={titles[kind]}
                  rows={listed}
                  first={10}
                  columns={[
                    {
                      header: "Entity",
                      cell: ({ entity }) => entity && <EntityLink graph={graph} entity={entity} />,
                    },
                    {
                      header: "Issue",
                      cell: ({ message, facts }) => (
                        <>
                          <div>{message}</div>
                          <Evidence graph={graph} facts={facts} />
                        </>
                      ),
                    },
                  ]}
                />
              </Panel>
            );
          })}
        </>
      )}
    </Loaded>
  );
}
