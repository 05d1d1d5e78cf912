import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import { asApiError, choicesIn } from "../../../api/http";
import type { CoilPrediction, Row, RowToSend } from "../../../api/messages";
import { datasetsOf, properties } from "../../../api/services";
import { Loaded } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { figure } from "../../../format";
import { linkTo } from "../../../shell/route";
import { Answer } from "../../property/coil/Answer";
import { listModels } from "../../property/ModelPage";
import type { FoundUnit } from "../messages";
import { type Attempt, attempted, Unfit } from "./attempts";

interface Predicted {
  version: number;
  prediction?: CoilPrediction;
  lab?: Row;
}

/** A few values that the unit lacks are given as not known, for which the answer has flags. */
async function predict(model: string, { unit, values }: FoundUnit, signal: AbortSignal): Promise<Predicted> {
  const ask = (coil: RowToSend) => properties.call("predictProperties", { model, coils: [coil] }, signal);
  const { numbers = {}, texts = {} } = values ?? {};
  const [answer, logged] = await Promise.all([
    ask({ numbers, texts }).catch((error) => {
      const lacking = asApiError(error).status === "INVALID_ARGUMENT" ? choicesIn(error) : [];
      if (lacking.length === 0 || lacking.length > Object.keys(numbers).length / 5) throw error;
      return ask({ numbers, texts: { ...texts, ...Object.fromEntries(lacking.map((name) => [name, ""])) } });
    }),
    datasetsOf("property").call("listAnswers", { model, id: unit.id }, signal),
  ]);
  return { version: answer.modelVersion, prediction: answer.predictions[0], lab: logged.answers[0]?.outcome };
}

export function Properties({ found }: { found: FoundUnit }): JSX.Element {
  const query = useQuery([found.values], async (signal) =>
    attempted(await listModels(signal), (model) => predict(model, found, signal)),
  );
  return (
    <Panel title="Properties" note="Predicted from its own and its ancestors' readings.">
      <Loaded query={query}>
        {(attempts) => (
          <>
            {attempts.map(Prediction)}
            <Unfit attempts={attempts} area="property" />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Prediction({ model, answer }: Attempt<Predicted>): JSX.Element | null {
  if (!answer?.prediction) return null;
  const results = Object.entries(answer.lab?.numbers ?? {}).sort();
  return (
    <>
      <Answer live={{ model }} answer={answer.prediction} />
      {results.length > 0 && (
        <p>
          <strong>The laboratory found</strong>{" "}
          {results.map(([name, value]) => `${name} ${figure(value)}`).join(", ")}.
        </p>
      )}
      <p class="muted small">
        By version {answer.version} of <a href={linkTo("property/model", { model })}>{model}</a>.
      </p>
    </>
  );
}
