import type { JSX } from "preact";
import { useAction, useQuery } from "../../api/hooks";
import { nullIfNotFound } from "../../api/http";
import type { Specification, SpecificationSet } from "../../api/messages";
import { properties } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Form, SelectField } from "../../components/Fields";
import { FilePicker, usePickedFile } from "../../components/FilePicker";
import { Empty, Failure, Loaded } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { when } from "../../format";
import { ReaderNotice, useCanEdit } from "../../shell/caller";
import { amend, useRoute } from "../../shell/route";
import { type Live, ModelPage } from "./ModelPage";
import { limitText } from "./words";

export function SpecificationsPage(): JSX.Element {
  return <ModelPage title="Specifications">{(live) => <Specifications live={live} />}</ModelPage>;
}

function Specifications({ live }: { live: Live }): JSX.Element {
  const { model } = live;
  const version = Number(useRoute().parameters.version) || 0;
  const query = useQuery(
    [model, version],
    async (signal) => {
      const get = async (wanted: number): Promise<SpecificationSet | undefined> =>
        (await properties.call("getSpecifications", { model, version: wanted }, signal)).specifications;
      const latest = await get(0).catch(nullIfNotFound);
      return { latest: latest?.version ?? 0, shown: latest && version ? await get(version) : latest };
    },
    { keep: true },
  );
  return (
    <>
      <ReaderNotice doing="Importing specifications" />
      {useCanEdit() && <Import live={live} />}
      <Loaded query={query}>
        {({ latest, shown }) =>
          shown ? (
            <Limits set={shown} latest={latest} />
          ) : (
            <Empty title="This model has no specifications yet">
              With them, each answer has the probability of meeting its grade, and a verdict: pass, review or
              block.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Import({ live: { model, targets } }: { live: Live }): JSX.Element {
  const file = usePickedFile();
  const action = useAction();
  const upload = file.readable;
  const run = async (): Promise<void> => {
    if (!upload) return;
    await properties.upload("importSpecifications", { model }, upload);
    file.set(undefined);
    amend({ version: "" });
  };
  return (
    <Panel title="Import" note="A sheet becomes the next version, and replaces the last one whole.">
      <Form stacked onSubmit={() => action.run(run)}>
        <p class="muted">
          Its columns: <code>grade</code>, optionally <code>thickness over</code> and{" "}
          <code>thickness up to</code>, and limits such as <code>{targets[0]} min</code> and{" "}
          <code>{targets[0]} max</code>.
        </p>
        <FilePicker label="Sheet of limits" picked={file} />
        {upload && (
          <button type="submit" class="primary" disabled={action.busy}>
            Import and put in force
          </button>
        )}
        <Failure error={action.error} />
      </Form>
    </Panel>
  );
}

function bandOf({ thicknessOver: over, thicknessUpTo: upTo, includesStart }: Specification): string {
  const parts = [
    over !== undefined && `${includesStart ? "from" : "over"} ${over}`,
    upTo !== undefined && `up to ${upTo}`,
  ];
  return parts.filter(Boolean).join(" ") || "any";
}

function Limits({ set, latest }: { set: SpecificationSet; latest: number }): JSX.Element {
  const targets = [...new Set(set.specifications.map(({ limit }) => limit?.target ?? ""))];
  const bands = new Map<string, [Specification, ...Specification[]]>();
  for (const one of set.specifications) {
    const key = JSON.stringify([one.grade, bandOf(one)]);
    bands.set(key, [...(bands.get(key) ?? []), one] as [Specification, ...Specification[]]);
  }
  const titleOf = (version: number): string => `Version ${version}${version === latest ? ", in force" : ""}`;
  return (
    <Panel
      title={titleOf(set.version)}
      note={`From ${set.file}; imported by ${set.creator}, ${when(set.createTime)}.`}
      controls={
        latest > 1 && (
          <SelectField
            label="Version to show"
            hideLabel
            value={String(set.version)}
            options={Array.from({ length: latest }, (_, index) => [
              String(latest - index),
              titleOf(latest - index),
            ])}
            onChange={(version) => amend({ version })}
          />
        )
      }
    >
      <DataTable
        label="Limits"
        rows={[...bands.values()]}
        columns={[
          { header: "Grade", cell: ([{ grade }]) => grade || "any" },
          { header: "Thickness", cell: ([first]) => bandOf(first) },
          ...targets.map((target) => ({
            header: target,
            cell: (band: Specification[]) =>
              band
                .filter(({ limit }) => limit?.target === target)
                .map(({ limit }) => limitText(limit))
                .join(", ") || "–",
          })),
        ]}
      />
    </Panel>
  );
}
