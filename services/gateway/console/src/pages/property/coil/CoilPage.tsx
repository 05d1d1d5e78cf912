import type { JSX } from "preact";
import { type Query, useQuery } from "../../../api/hooks";
import type { CoilPrediction, RowToSend } from "../../../api/messages";
import { properties } from "../../../api/services";
import { Loaded } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { type Live, ModelPage } from "../ModelPage";
import { isInput } from "../words";
import { Answer } from "./Answer";
import { Controls } from "./Controls";
import { coilOf, recordOf, useLinkedCoil } from "./coil";
import { Design } from "./Design";
import { Contributions, Similar } from "./Reasons";

export function CoilPage(): JSX.Element {
  return <ModelPage title="One coil">{(live) => <WhatIf live={live} />}</ModelPage>;
}

type Answered = CoilPrediction & { modelVersion: number };

/** Reasons take far longer than the prediction, so they wait for a pause. */
function usePrediction(live: Live, coil: RowToSend, reasons: boolean): Query<Answered | undefined> {
  return useQuery(
    [live.version, coil],
    async (signal) => {
      const request = { model: live.model, coils: [coil], explain: reasons, similar: reasons ? 5 : 0 };
      const {
        predictions: [answer],
        modelVersion,
      } = await properties.call("predictProperties", request, signal);
      return answer && { ...answer, modelVersion };
    },
    { keep: true, delay: reasons ? 400 : 30 },
  );
}

function WhatIf({ live }: { live: Live }): JSX.Element {
  const inputs = live.card.columns.filter(isInput);
  const [coil, setCoil] = useLinkedCoil(inputs);
  const record = recordOf(inputs, coil);
  const prediction = usePrediction(live, record, false);
  const reasons = usePrediction(live, record, true);
  const answer = prediction.data;
  return (
    <div class="what-if">
      <div class="answer">
        <Panel
          title="Prediction"
          stale={prediction.stale}
          note={
            answer &&
            !answer.error &&
            `Version ${answer.modelVersion}, cluster ${answer.cluster}. Not logged.`
          }
        >
          <Loaded query={prediction}>{(data) => data && <Answer live={live} answer={data} />}</Loaded>
        </Panel>
      </div>
      <Controls
        model={live.model}
        inputs={inputs}
        coil={coil}
        flags={answer?.flags ?? []}
        onChange={setCoil}
      />
      <div class="stack reasons">
        <Design
          live={live}
          coil={coil}
          record={record}
          limits={answer?.conformance?.limits ?? []}
          onApply={setCoil}
        />
        {answer && !answer.error && (
          <Loaded query={reasons}>
            {(data) =>
              data &&
              !data.error && (
                <>
                  <Contributions properties={data.properties} coil={coil} stale={reasons.stale} />
                  <Similar
                    live={live}
                    similar={data.similar}
                    stale={reasons.stale}
                    onChoose={(past) => setCoil(coilOf(inputs, past), `past coil ${past.id}`)}
                  />
                </>
              )
            }
          </Loaded>
        )}
      </div>
    </div>
  );
}
