import { graphs } from "../../api/services";
import { listGraphs } from "../../shell/GraphPage";
import { attempted } from "./unit/attempts";

interface Knowing {
  graph: string;
  revision: number;
  /** The defect as that graph spells it. */
  name: string;
}

export async function graphsThatKnow(defect: string, signal: AbortSignal): Promise<Knowing[]> {
  const names = (await listGraphs(signal)).map(({ name }) => name);
  const attempts = await attempted(names, async (graph) => {
    const { entity, revision } = await graphs.call(
      "listNeighbours",
      { graph, entity: defect, pageSize: 1 },
      signal,
    );
    return { graph, revision, name: entity?.name ?? defect };
  });
  return attempts.flatMap(({ answer }) => answer ?? []);
}
