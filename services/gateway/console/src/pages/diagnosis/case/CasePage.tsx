import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../../api/hooks";
import type { ModelVersion } from "../../../api/messages";
import { diagnoses } from "../../../api/services";
import { Loaded, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { counted } from "../../../format";
import { useRoute } from "../../../shell/route";
import type { Catalogue } from "../messages";
import { diagnosisKind, ModelPage } from "../models";
import { CauseDetails, SimilarCases } from "./CauseDetails";
import { Confirm } from "./Confirm";
import { EquipmentTree } from "./EquipmentTree";
import { linkedObservations, recordOf, replaceObservations } from "./observations";
import { NextChecks, Ranking } from "./Ranking";
import { SignControls } from "./SignControls";

export function CasePage(): JSX.Element {
  return (
    <ModelPage title="Diagnose" kind={diagnosisKind}>
      {(live) => <WithCatalogue live={live} />}
    </ModelPage>
  );
}

function WithCatalogue({ live }: { live: ModelVersion }): JSX.Element {
  const { equipment = "" } = useRoute().parameters;
  const query = useQuery(
    [live.version, equipment],
    async (signal) =>
      (await diagnoses.call("getCatalogue", { model: live.model, equipment }, signal)).catalogue,
    { keep: true, constant: true },
  );
  return (
    <Loaded query={query}>
      {(catalogue) => catalogue && <Case live={live} catalogue={catalogue} equipment={equipment} />}
    </Loaded>
  );
}

interface Props {
  live: ModelVersion;
  catalogue: Catalogue;
  equipment: string;
}

function Case({ live: { model, version }, catalogue, equipment }: Props): JSX.Element {
  const { parameters } = useRoute();
  const { known, unknown } = linkedObservations(parameters, catalogue);
  const observe = (name: string, value: string): void =>
    replaceObservations(parameters, new Map(known).set(name, value));
  const record = recordOf(catalogue, known);
  const query = useQuery(
    [version, equipment, record],
    async (signal) =>
      (
        await diagnoses.call(
          "diagnose",
          { model, equipment, cases: [record], explain: true, top: 30 },
          signal,
        )
      ).diagnoses[0],
    { keep: true, delay: 30 },
  );
  const answer = query.data?.error ? undefined : query.data;
  const [opened, open] = useState<string>();
  const shown = answer?.causes.find(({ cause }) => cause?.name === opened) ?? answer?.causes[0];
  const present = [...known].flatMap(([name, value]) => (value === "present" ? name : [])).join(", ");
  const clear = (
    <button
      type="button"
      disabled={known.size + unknown.length === 0}
      onClick={() => replaceObservations(parameters, new Map())}
    >
      Clear
    </button>
  );
  return (
    <div class="what-if">
      <div class="answer">
        <Panel title="Likely causes" stale={query.stale} note="Inferred, unless marked. Not logged.">
          <Loaded query={query}>
            {(data) => data && <Ranking answer={data} shown={shown} onShow={open} />}
          </Loaded>
          {present && <p class="muted small">Ticked as present: {present}.</p>}
          {answer && <NextChecks answer={answer} catalogue={catalogue} observe={observe} />}
        </Panel>
      </div>
      <Panel title="What is known" note={counted(known.size, "observation")} controls={clear}>
        {unknown.length > 0 && (
          <Notice>
            Left out, since {equipment ? `“${equipment}”` : "this model"} has no such sign:{" "}
            {unknown.join(", ")}.
          </Notice>
        )}
        <EquipmentTree equipment={catalogue.equipment} chosen={equipment} />
        <SignControls
          catalogue={catalogue}
          observations={known}
          decided={answer?.observed ?? []}
          observe={observe}
        />
      </Panel>
      <div class="stack reasons">
        {answer && shown && (
          <>
            <CauseDetails ranked={shown} stale={query.stale} />
            <SimilarCases answer={answer} stale={query.stale} />
            {known.size > 0 && (
              <Confirm
                model={model}
                equipment={equipment}
                record={record}
                causes={catalogue.causes}
                likeliest={shown.cause}
              />
            )}
          </>
        )}
      </div>
    </div>
  );
}
