import type { ComponentChildren, ComponentType, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { type Query, useQuery } from "../api/hooks";
import { nullIfNotFound } from "../api/http";
import type { ModelVersion } from "../api/messages";
import { allPages, modelsOf } from "../api/services";
import { amend, go, linkTo, useRoute } from "../shell/route";
import { plainOptions, SelectField } from "./Fields";
import { ModelVersions } from "./ModelVersions";
import { Empty, Loaded } from "./Notice";

/** One kind of model, whose pages include AREA/train and AREA/model. */
export interface ModelKind {
  process: string;
  area: string;
  /** The message in its cards' details, if the process has other kinds too. */
  card?: string;
  /** Follows "Train one" while there is none. */
  invitation: ComponentChildren;
}

const isOf = (version: ModelVersion | undefined, card = ""): boolean =>
  Boolean(version?.card?.details?.["@type"]?.endsWith(card));

/** The models that have a version whose card's details are a message called `card`. */
export async function listModelNames(process: string, card: string, signal: AbortSignal): Promise<string[]> {
  const versions = await allPages(
    (paging) => modelsOf(process).call("listModelVersions", paging, signal),
    (page) => page.versions,
  );
  const own = versions.filter((version) => isOf(version, card));
  return [...new Set(own.map(({ model }) => model))].sort();
}

export const useModelNames = (process: string, card: string): Query<string[]> =>
  useQuery([process, card], (signal) => listModelNames(process, card, signal), {
    poll: (names) => (names?.length ? undefined : 3000),
  });

interface Props {
  title: string;
  kind: ModelKind;
  names: Query<string[]>;
  /** Added to the line that says which version is live. */
  remark?: (live: ModelVersion) => string;
  /** Stands in for the advice to make a version live. */
  withoutLive?: (model: string) => ComponentChildren;
  children: (live: ModelVersion) => ComponentChildren;
}

/** A page about one model: the one in its link, else the one used last, else the first. */
export function ModelFrame({ title, kind, names, remark, withoutLive, children }: Props): JSX.Element {
  const { page, parameters } = useRoute();
  const lastKey = `tundish.${kind.area}.model`;
  const all = names.data ?? [];
  const model =
    parameters.model || all.find((name) => name === localStorage.getItem(lastKey)) || all[0] || "";
  const known = all.includes(model);
  const live = useQuery(
    [model],
    async (signal) =>
      model
        ? modelsOf(kind.process)
            .call("getModelVersion", { model }, signal)
            .then(({ version }) => (version && isOf(version, kind.card) ? version : null), nullIfNotFound)
        : null,
    // Its first training may end at any time.
    { poll: (version) => (model && !version ? 2000 : undefined) },
  );

  useEffect(() => {
    if (known) localStorage.setItem(lastKey, model);
    if (model && !parameters.model) amend({ model });
  }, [known, model, parameters.model]);

  const content = (version: ModelVersion | null): ComponentChildren =>
    version ? children(version) : (withoutLive?.(model) ?? <NotLive area={kind.area} model={model} />);
  return (
    <>
      <div class="page-head">
        <h1>{title}</h1>
        {live.data && (
          <span class="muted">
            Version {live.data.version} is live{remark?.(live.data)}
          </span>
        )}
        {all.length > 0 && (
          <SelectField
            label="Model"
            value={model}
            options={plainOptions([...new Set([...all, model])])}
            onChange={(name) => go(page, { model: name, view: parameters.view })}
          />
        )}
      </div>
      <div key={model} class="stack">
        {live.data || (known && !names.error) ? (
          <Loaded query={live}>{content}</Loaded>
        ) : (
          <Loaded query={names}>
            {() =>
              !known && (
                <Empty title={model ? `There is no model “${model}”` : "There is no model yet"}>
                  <a href={linkTo(`${kind.area}/train`, { model })}>Train one</a> {kind.invitation}
                </Empty>
              )
            }
          </Loaded>
        )}
      </div>
    </>
  );
}

function NotLive({ area, model }: { area: string; model: string }): JSX.Element {
  return (
    <Empty title={`“${model}” has no live version yet`}>
      See how its <a href={linkTo(`${area}/train`, { model })}>training</a> stands, or make one of its{" "}
      <a href={linkTo(`${area}/model`, { model })}>versions</a> live. This page carries on when there is one.
    </Empty>
  );
}

interface CardProps extends Pick<Props, "kind" | "names" | "remark"> {
  Card: ComponentType<{ version: ModelVersion }>;
}

/** The page of a model's versions and their cards. */
export function CardFrame({ Card, ...frame }: CardProps): JSX.Element {
  const versions = (model: string): JSX.Element => (
    <ModelVersions
      process={frame.kind.process}
      model={model}
      Card={Card}
      empty={
        <Empty title={`“${model}” has no version yet`}>
          See how its <a href={linkTo(`${frame.kind.area}/train`, { model })}>training</a> stands.
        </Empty>
      }
    />
  );
  return (
    <ModelFrame {...frame} title="Model card" withoutLive={versions}>
      {({ model }) => versions(model)}
    </ModelFrame>
  );
}
