import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Query, useQuery } from "../api/hooks";
import type { Graph } from "../api/messages";
import { allPages, graphs } from "../api/services";
import { Form, plainOptions, SelectField, TextField } from "../components/Fields";
import { Empty, Loading } from "../components/Notice";
import { counted } from "../format";
import { amend, go, linkTo, useRoute } from "./route";

const lastGraphKey = "tundish.graph";

export const listGraphs = (signal: AbortSignal): Promise<Graph[]> =>
  allPages(
    (paging) => graphs.call("listGraphs", paging, signal),
    (page) => page.graphs,
  );

/** Asks again when `wanted` changes, since that graph may be a new one. */
export const useGraphs = (wanted = ""): Query<Graph[]> => useQuery([wanted], listGraphs);

interface Props {
  page: string;
  title: string;
  children: (graph: string) => ComponentChildren;
}

/** A page about one graph: the one in its link, else the one used last, else the first. */
export function GraphPage({ page, title, children }: Props): JSX.Element {
  const { parameters } = useRoute();
  const { data: all, error } = useGraphs(parameters.graph);
  const last = localStorage.getItem(lastGraphKey) ?? "";
  const fallback = all ? (all.find(({ name }) => name === last) ?? all[0])?.name : error && last;
  const graph = parameters.graph || fallback || "";
  const known = all?.find(({ name }) => name === graph);
  const choose = (name: string): void => go(page, { graph: name, view: parameters.view });
  const [typed, setTyped] = useState<string>();

  useEffect(() => {
    if (known) localStorage.setItem(lastGraphKey, known.name);
    if (graph && !parameters.graph) amend({ graph });
  }, [known, graph, parameters.graph]);

  return (
    <>
      <div class="page-head">
        <h1>{title}</h1>
        {known && (
          <span class="muted">
            {counted(known.factCount, "fact")}, {counted(known.entityCount, "entity", "entities")}, revision{" "}
            {known.revision}
          </span>
        )}
        {all && all.length > 0 && (
          <SelectField
            label="Graph"
            value={graph}
            options={plainOptions([...new Set([...all.map(({ name }) => name), graph])])}
            onChange={choose}
          />
        )}
        {!all && error && (
          <Form onSubmit={() => choose(typed ?? graph)}>
            <TextField label="Graph" value={typed ?? graph} onChange={setTyped} required />
            <button type="submit">Open</button>
          </Form>
        )}
      </div>
      {graph && all && !known ? (
        <Empty title={`There is no graph “${graph}”`}>
          {all.length > 0 && "Choose another above. "}
          <a href={linkTo("import", { graph })}>Import a file</a> to make it.
        </Empty>
      ) : graph ? (
        <div key={graph} class="stack">
          {children(graph)}
        </div>
      ) : error ? (
        <Empty title="The graphs cannot be listed">
          Type a graph's name above, or wait. ({error.message})
        </Empty>
      ) : all ? (
        <Empty title="There is no graph yet">
          <a href={linkTo("import")}>Import a file</a> of causes and effects, or run <code>tundish demo</code>{" "}
          for an example.
        </Empty>
      ) : (
        <Loading />
      )}
    </>
  );
}
