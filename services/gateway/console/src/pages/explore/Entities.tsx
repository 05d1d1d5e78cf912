import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/hooks";
import { graphs } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { EntitySearch } from "../../components/EntitySearch";
import { Loaded } from "../../components/Notice";
import { count } from "../../format";
import { useCanEdit } from "../../shell/caller";
import { go, useRoute } from "../../shell/route";
import { FactDialog } from "./FactDialogs";
import { EntityLink } from "./facts";
import { Neighbours } from "./Neighbours";

export function Entities({ graph }: { graph: string }): JSX.Element {
  const { entity = "" } = useRoute().parameters;
  return (
    <>
      <EntitySearch
        graph={graph}
        label="Entity"
        verb="Show"
        current={entity}
        onSearch={(words) => go("explore", { graph, entity: words })}
      />
      {entity ? <Neighbours key={entity} graph={graph} words={entity} /> : <BestKnown graph={graph} />}
    </>
  );
}

function BestKnown({ graph }: { graph: string }): JSX.Element {
  const query = useQuery([graph], (signal) => graphs.call("searchEntities", { graph, limit: 25 }, signal));
  const [adding, setAdding] = useState(false);
  return (
    <section class="panel stack">
      <div class="panel-head">
        <h2>Entities with the most facts</h2>
        <span />
        {useCanEdit() && (
          <button type="button" onClick={() => setAdding(true)}>
            Add a fact
          </button>
        )}
      </div>
      <Loaded query={query}>
        {({ matches }) =>
          matches.length === 0 ? (
            <p class="muted">The graph is empty. Add a fact, or import a file.</p>
          ) : (
            <DataTable
              label="Entities"
              rows={matches}
              columns={[
                { header: "Name", cell: ({ entity }) => <EntityLink graph={graph} entity={entity} /> },
                { header: "Type", cell: ({ entity }) => entity?.type },
                { header: "Aliases", cell: ({ entity }) => entity?.aliases.join("; ") },
                { header: "Facts", kind: "number", cell: ({ factCount }) => count(factCount) },
              ]}
            />
          )
        }
      </Loaded>
      {adding && <FactDialog graph={graph} onClose={() => setAdding(false)} />}
    </section>
  );
}
