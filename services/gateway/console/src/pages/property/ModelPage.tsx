import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { type Query, useQuery } from "../../api/hooks";
import { nullIfNotFound } from "../../api/http";
import type { Dataset, ModelVersion, PropertyCard } from "../../api/messages";
import { allPages, datasetsOf, modelsOf } from "../../api/services";
import { plainOptions, SelectField } from "../../components/Fields";
import { Empty, Loaded } from "../../components/Notice";
import { amend, go, linkTo, useRoute } from "../../shell/route";

const lastModelKey = "tundish.model";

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
export const useDatasets = (): Query<Dataset[]> =>
  useQuery([], (signal) =>
    allPages(
      (paging) => datasetsOf("property").call("listDatasets", paging, signal),
      (page) => page.datasets,
    ),
  );

export const modelsIn = (datasets: Dataset[] = []): string[] =>
  [...new Set(datasets.map(({ model }) => model))].sort();

interface Props {
  title: string;
  /** Stands in for the advice to make a version live. */
  withoutLive?: (model: string) => ComponentChildren;
  children: (live: Live) => ComponentChildren;
}

/** A page about one model: the one in its link, else the one used last, else the first. */
export function ModelPage({ title, withoutLive, children }: Props): JSX.Element {
  const { page, parameters } = useRoute();
  const datasets = useDatasets();
  const names = modelsIn(datasets.data);
  const model =
    parameters.model || names.find((name) => name === localStorage.getItem(lastModelKey)) || names[0] || "";
  const known = names.includes(model);
  const live = useQuery(
    [model],
    async (signal) =>
      model
        ? modelsOf("property")
            .call("getModelVersion", { model }, signal)
            .then(({ version }) => version ?? null, nullIfNotFound)
        : null,
    // Its first training may end at any time.
    { poll: (version) => (model && !version ? 2000 : undefined) },
  );
  const dataset = datasets.data?.find(({ name }) => name === live.data?.card?.dataset);

  useEffect(() => {
    if (known) localStorage.setItem(lastModelKey, model);
    if (model && !parameters.model) amend({ model });
  }, [known, model, parameters.model]);

  const content = (version: ModelVersion | null): ComponentChildren => {
    if (!version) return withoutLive?.(model) ?? <NotLive model={model} />;
    const card = detailsOf(version);
    return children({
      model,
      version: version.version,
      card,
      targets: card.targets.map(({ target }) => target),
      dataset,
    });
  };
  return (
    <>
      <div class="page-head">
        <h1>{title}</h1>
        {live.data && (
          <span class="muted">
            Version {live.data.version} is live{dataset && `; data from ${filesOf(dataset)}`}
          </span>
        )}
        {names.length > 0 && (
          <SelectField
            label="Model"
            value={model}
            options={plainOptions([...new Set([...names, model])])}
            onChange={(name) => go(page, { model: name, view: parameters.view })}
          />
        )}
      </div>
      <div key={model} class="stack">
        {live.data || (known && !datasets.error) ? (
          <Loaded query={live}>{content}</Loaded>
        ) : (
          <Loaded query={datasets}>
            {() =>
              !known && (
                <Empty title={model ? `There is no model “${model}”` : "There is no model yet"}>
                  <a href={linkTo("property/train", { model })}>Train one</a> from a sheet of coils with their
                  lab results, or run <code>tundish demo</code> for one on simulated coils.
                </Empty>
              )
            }
          </Loaded>
        )}
      </div>
    </>
  );
}

const filesOf = ({ files }: Dataset): string =>
  files.length > 2 ? `${files[0]} and ${files.length - 1} more files` : files.join(" and ");

function NotLive({ model }: { model: string }): JSX.Element {
  return (
    <Empty title={`“${model}” has no live version yet`}>
      See how its <a href={linkTo("property/train", { model })}>training</a> stands, or make one of its{" "}
      <a href={linkTo("property/model", { model })}>versions</a> live. This page carries on when there is one.
    </Empty>
  );
}
