import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/hooks";
import { allPages, datasetsOf, modelsOf } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Dialog } from "../../components/Dialog";
import { Empty, Loaded } from "../../components/Notice";
import { counted, size, when } from "../../format";
import { ServicePage } from "./ServicePage";

const withDatasets = ["property", "diagnosis", "route"];

interface Stored {
  name: string;
  amount: string;
  createTime?: string;
  live: boolean;
  erase: () => Promise<unknown>;
}

async function storedIn(service: string, signal: AbortSignal): Promise<Stored[]> {
  const versions = await allPages(
    (paging) => modelsOf(service).call("listModelVersions", paging, signal),
    (page) => page.versions,
  );
  const datasets = withDatasets.includes(service)
    ? await allPages(
        (paging) => datasetsOf(service).call("listDatasets", paging, signal),
        (page) => page.datasets,
      )
    : [];
  return [
    ...versions.map((stored) => ({
      ...stored,
      amount: size(Number(stored.sizeBytes)),
      erase: () =>
        modelsOf(service).call("deleteModelVersion", { model: stored.model, version: stored.version }),
    })),
    ...datasets.map((stored) => ({
      ...stored,
      amount: `${counted(stored.rowCount, "row")} for ${stored.model}`,
      live: versions.some(({ live, card }) => live && card?.dataset === stored.name),
      erase: () => datasetsOf(service).call("deleteDataset", { dataset: stored.name }),
    })),
  ];
}

export const StoragePage = (): JSX.Element => (
  <ServicePage title="Versions and datasets">{(service) => <Storage service={service} />}</ServicePage>
);

function Storage({ service }: { service: string }): JSX.Element {
  const query = useQuery([service], (signal) => storedIn(service, signal));
  const [doomed, setDoomed] = useState<Stored>();
  const action = (stored: Stored): JSX.Element =>
    stored.live ? (
      <span class="badge">in use</span>
    ) : (
      <button type="button" aria-label={`Delete ${stored.name}`} onClick={() => setDoomed(stored)}>
        Delete
      </button>
    );
  return (
    <Loaded query={query}>
      {(all) =>
        all.length === 0 ? (
          <Empty title="This service has no model versions or datasets">
            Training makes them. Choose another service above.
          </Empty>
        ) : (
          <section class="panel stack">
            <DataTable
              label="Versions and datasets"
              rows={all}
              columns={[
                { header: "Name", cell: ({ name }) => name },
                { header: "Size", cell: ({ amount }) => amount },
                { header: "Made", cell: ({ createTime }) => when(createTime) },
                { header: "Actions", kind: "actions", cell: action },
              ]}
            />
            {doomed && (
              <Dialog
                title={`Delete ${doomed.name}?`}
                verb="Delete for good"
                work={doomed.erase}
                onClose={() => setDoomed(undefined)}
              >
                <p>Only a backup can bring it back.</p>
              </Dialog>
            )}
          </section>
        )
      }
    </Loaded>
  );
}
