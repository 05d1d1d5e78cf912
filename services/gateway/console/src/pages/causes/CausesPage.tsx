import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { graphs, latestRevision, links } from "../../api/services";
import { EntitySearch, isUnresolved, UnknownEntity } from "../../components/EntitySearch";
import { Empty, Loaded, Notice } from "../../components/Notice";
import { nameOf } from "../../format";
import { GraphPage } from "../../shell/GraphPage";
import { go, linkTo, useRoute } from "../../shell/route";
import { Answer } from "./Answer";

export function CausesPage(): JSX.Element {
  const { defect = "" } = useRoute().parameters;
  return (
    <GraphPage page="causes" title="Root causes">
      {(graph) => (
        <>
          <EntitySearch
            graph={graph}
            label="Defect"
            verb="Find causes"
            current={defect}
            onSearch={(words) => go("causes", { graph, defect: words })}
          />
          {defect ? <Causes key={defect} graph={graph} defect={defect} /> : <Starters graph={graph} />}
        </>
      )}
    </GraphPage>
  );
}

function Causes({ graph, defect }: { graph: string; defect: string }): JSX.Element {
  const { causes, chains } = useRoute().parameters;
  const request = { graph, defect, maxCauses: Number(causes) || 0, maxChains: Number(chains) || 0 };
  const query = useQuery(
    [request],
    async (signal) => {
      const minRevision = await latestRevision(graph);
      return { minRevision, answer: await links.call("findRootCauses", { ...request, minRevision }, signal) };
    },
    { keep: true },
  );
  if (isUnresolved(query.error)) {
    const linkFor = (name: string): string => linkTo("causes", { graph, defect: name });
    return <UnknownEntity graph={graph} words={defect} error={query.error} linkFor={linkFor} />;
  }
  return (
    <Loaded query={query}>
      {({ minRevision, answer }) => (
        <>
          {minRevision === 0 && (
            <Notice tone="attention">
              This answer comes from revision {answer.graphRevision}, the last copy of the graph. Later
              changes cannot be fetched now.
            </Notice>
          )}
          <Answer graph={graph} answer={answer} />
        </>
      )}
    </Loaded>
  );
}

/** The graph's best-known defects, or its best-known entities if none has that type. */
function Starters({ graph }: { graph: string }): JSX.Element {
  const { data } = useQuery([graph], (signal) =>
    graphs.call("searchEntities", { graph, limit: 200 }, signal),
  );
  const entities = data?.matches.map(({ entity }) => entity) ?? [];
  const defects = entities.filter((entity) => entity?.type.toLowerCase() === "defect");
  return (
    <Empty title="Why does it happen, and what cures it?">
      <p>Type a defect above{entities.length > 0 && ", or start with one of these"}.</p>
      <nav class="chips" aria-label="Examples">
        {(defects.length > 0 ? defects : entities).slice(0, 12).map((entity) => (
          <a href={linkTo("causes", { graph, defect: entity?.name })}>{nameOf(entity)}</a>
        ))}
      </nav>
    </Empty>
  );
}
