import type { JSX } from "preact";
import { type Query, useAction, useQuery } from "../../api/hooks";
import type { Relation, RelationRole } from "../../api/messages";
import { graphs } from "../../api/services";
import { Failure, Loaded } from "../../components/Notice";
import { RelationTable } from "../../components/RelationTable";
import { useCanEdit } from "../../shell/caller";

export const useRelations = (graph: string): Query<Relation[]> =>
  useQuery(
    [graph],
    async (signal) => (await graphs.call("getGraph", { graph }, signal)).graph?.relations ?? [],
  );

export function Relations({ graph }: { graph: string }): JSX.Element {
  const query = useRelations(graph);
  const action = useAction();
  const canEdit = useCanEdit();
  const setRole = (relation: string, role: RelationRole): void =>
    action.run(() => graphs.call("setRelationRole", { graph, relation, role }));
  return (
    <section class="panel stack narrow">
      <p class="muted">
        A fact reads head, relation, tail. Its relation's role says whether root causes follow it, offer it as
        a remedy or only show it. A change is saved at once.
      </p>
      <Failure error={action.error} />
      <Loaded query={query}>
        {(relations) => <RelationTable relations={relations} onRole={canEdit ? setRole : undefined} />}
      </Loaded>
    </section>
  );
}
