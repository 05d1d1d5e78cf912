import type { ComponentChildren, ComponentType, JSX } from "preact";
import { useAction, useQuery } from "../api/hooks";
import type { ModelVersion } from "../api/messages";
import { modelsOf } from "../api/services";
import { decimal, scoreName, when } from "../format";
import { useCanEdit } from "../shell/caller";
import { amend, useRoute } from "../shell/route";
import { DataTable } from "./DataTable";
import { ModelCard } from "./ModelCard";
import { Failure, Loaded } from "./Notice";
import { Pager, usePaging } from "./Pager";

interface Props {
  process: string;
  model: string;
  /** Shown while there is no version. */
  empty: ComponentChildren;
  Card?: ComponentType<{ version: ModelVersion }>;
}

/** A model's versions, the way to make one live, and the card of the one that the link names or the live one. */
export function ModelVersions({ process, model, empty, Card = ModelCard }: Props): JSX.Element {
  const chosen = Number(useRoute().parameters.version);
  const paging = usePaging();
  const { pageToken } = paging;
  const query = useQuery([process, model, pageToken], (signal) =>
    modelsOf(process).call("listModelVersions", { model, pageToken }, signal),
  );
  const action = useAction();
  const canEdit = useCanEdit();
  const promote = (version: number): void =>
    action.run(() => modelsOf(process).call("promoteModelVersion", { model, version }));

  return (
    <Loaded query={query}>
      {({ versions, nextPageToken }) => {
        const shown =
          versions.find(({ version }) => version === chosen) ??
          versions.find(({ live }) => live) ??
          versions[0];
        if (!shown) return empty;
        return (
          <>
            <section class="panel stack">
              <Failure error={action.error} />
              <DataTable
                label="Versions"
                rows={versions}
                marked={(row) => row === shown}
                columns={[
                  {
                    header: "Version",
                    cell: ({ version, live }) => (
                      <>
                        <button
                          type="button"
                          class="link"
                          onClick={() => amend({ version: String(version) })}
                        >
                          Version {version}
                        </button>{" "}
                        {live && <span class="badge strong">live</span>}
                      </>
                    ),
                  },
                  { header: "Method", cell: ({ card }) => card?.method },
                  { header: "Trained", cell: ({ createTime }) => when(createTime) },
                  {
                    header: scoreName(shown.card?.scores[0]?.name ?? "Score"),
                    kind: "number",
                    cell: ({ card }) => decimal(card?.scores[0]?.value),
                  },
                  {
                    header: "Baseline",
                    kind: "number",
                    cell: ({ card }) => decimal(card?.scores[0]?.baseline),
                  },
                  {
                    header: "Actions",
                    kind: "actions",
                    cell: ({ version, live }) =>
                      canEdit &&
                      !live && (
                        <button type="button" disabled={action.busy} onClick={() => promote(version)}>
                          Make live
                        </button>
                      ),
                  },
                ]}
              />
              <Pager paging={paging} next={nextPageToken} />
            </section>
            <Card key={shown.name} version={shown} />
          </>
        );
      }}
    </Loaded>
  );
}
