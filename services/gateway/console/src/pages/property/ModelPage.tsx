import type { ComponentChildren, JSX } from "preact";
import { type Query, useQuery } from "../../api/hooks";
import type { Dataset, ModelVersion, PropertyCard } from "../../api/messages";
import { allPages, datasetsOf } from "../../api/services";
import { ModelFrame, type ModelKind } from "../../components/ModelFrame";

const kind: ModelKind = {
  process: "property",
  area: "property",
  invitation: (
    <>
      from a sheet of coils with their lab results, or run <code>tundish demo</code> for one on simulated
      coils.
    </>
  ),
};

/** A model's live version. */
export interface Live {
  model: string;
  version: number;
  card: PropertyCard;
  targets: string[];
  dataset?: Dataset;
}

export const detailsOf = (version: ModelVersion): PropertyCard =>
  version.card?.details as unknown as PropertyCard;

/** Every model has a dataset, from the start of its first training. Unlike versions, they are cheap to list. */
const listDatasets = (signal: AbortSignal): Promise<Dataset[]> =>
  allPages(
    (paging) => datasetsOf("property").call("listDatasets", paging, signal),
    (page) => page.datasets,
  );

export const useDatasets = (): Query<Dataset[]> => useQuery([], listDatasets);

export const listModels = (signal: AbortSignal): Promise<string[]> => listDatasets(signal).then(modelsIn);

export const modelsIn = (datasets: Dataset[] = []): string[] =>
  [...new Set(datasets.map(({ model }) => model))].sort();

const filesOf = ({ files }: Dataset): string =>
  files.length > 2 ? `${files[0]} and ${files.length - 1} more files` : files.join(" and ");

const datasetOf = (datasets: Query<Dataset[]>, version: ModelVersion): Dataset | undefined =>
  datasets.data?.find(({ name }) => name === version.card?.dataset);

interface Frame {
  kind: ModelKind;
  names: Query<string[]>;
  remark: (live: ModelVersion) => string;
}

export const frameOf = (datasets: Query<Dataset[]>): Frame => ({
  kind,
  names: { ...datasets, data: datasets.data && modelsIn(datasets.data) },
  remark: (live) => {
    const dataset = datasetOf(datasets, live);
    return dataset ? `; data from ${filesOf(dataset)}` : "";
  },
});

interface Props {
  title: string;
  /** Stands in for the advice to make a version live. */
  withoutLive?: (model: string) => ComponentChildren;
  children: (live: Live) => ComponentChildren;
}

export function ModelPage({ children, ...page }: Props): JSX.Element {
  const datasets = useDatasets();
  return (
    <ModelFrame {...page} {...frameOf(datasets)}>
      {(live) => {
        const card = detailsOf(live);
        const targets = card.targets.map(({ target }) => target);
        const { model, version } = live;
        return children({ model, version, card, targets, dataset: datasetOf(datasets, live) });
      }}
    </ModelFrame>
  );
}
