import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/hooks";
import { graphs } from "../../api/services";
import { EntityField } from "../../components/EntityField";
import { Form } from "../../components/Fields";
import { Empty, Loaded } from "../../components/Notice";
import { Picture } from "../../components/Picture";
import { counted } from "../../format";
import { go, useRoute } from "../../shell/route";
import { drawPaths, EntityLink } from "./facts";

interface Ends {
  graph: string;
  start: string;
  end: string;
}

export function Paths({ graph }: { graph: string }): JSX.Element {
  const { start = "", end = "" } = useRoute().parameters;
  return (
    <>
      <EndsForm key={JSON.stringify([start, end])} graph={graph} start={start} end={end} />
      {start && end ? (
        <Found graph={graph} start={start} end={end} />
      ) : (
        <Empty title="How are two entities connected?">
          Name both to see the shortest paths between them, along facts in either direction.
        </Empty>
      )}
    </>
  );
}

function EndsForm({ graph, ...first }: Ends): JSX.Element {
  const [start, setStart] = useState(first.start);
  const [end, setEnd] = useState(first.end);
  return (
    <Form onSubmit={() => go("explore", { graph, view: "paths", start, end })}>
      <EntityField graph={graph} label="From" value={start} onChange={setStart} required wide />
      <EntityField graph={graph} label="To" value={end} onChange={setEnd} required wide />
      <button type="submit" class="primary">
        Find paths
      </button>
    </Form>
  );
}

function Found({ graph, start, end }: Ends): JSX.Element {
  const query = useQuery([graph, start, end], (signal) =>
    graphs.call("findPaths", { graph, start, end }, signal),
  );
  return (
    <Loaded query={query}>
      {({ paths }) => {
        const [first] = paths;
        if (!first) return <Empty title="No path">The two are not connected within 8 facts.</Empty>;
        return (
          <div class="beside">
            <section class="panel stack">
              <h2>
                {counted(paths.length, "path")} of {counted(first.facts.length, "fact")}
              </h2>
              <ol class="paths" aria-label="Paths">
                {paths.map((path) => (
                  <li>
                    {path.entities.map((entity, index) => {
                      const fact = path.facts[index];
                      const forward = fact?.head?.name === entity.name;
                      return (
                        <>
                          <EntityLink graph={graph} entity={entity} />
                          {fact && (
                            <span class="muted">
                              {forward ? ` – ${fact.relation} → ` : ` ← ${fact.relation} – `}
                            </span>
                          )}
                        </>
                      );
                    })}
                  </li>
                ))}
              </ol>
            </section>
            <figure class="panel">
              <Picture
                label="The listed paths"
                drawing={drawPaths(paths)}
                onTap={(entity) => go("explore", { graph, entity })}
              />
            </figure>
          </div>
        );
      }}
    </Loaded>
  );
}
