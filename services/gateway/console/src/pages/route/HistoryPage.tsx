import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../api/hooks";
import { routes } from "../../api/services";
import { type SetupProps, TrainingFrame } from "../../components/TrainingFrame";
import { OverrideField, type Overrides, StartForm, TrainingJob } from "../../components/TrainingParts";
import { HistoryFields, lackingIn, noChoices, settingsOf } from "./HistoryFields";
import { useRouteNames } from "./models";
import { Flow } from "./PlantPage";
import { layoutOf } from "./PlantPicture";
import { History } from "./RouteCardPage";

const next: [string, string][] = [
  ["route/plant", "See the plant and its rules"],
  ["route/unit", "Ask about a unit"],
];

export const RouteJob = ({ model }: { model: string }): JSX.Element => (
  <TrainingJob process="route" model={model} jobKind="train" next={next} />
);

export function HistoryPage(): JSX.Element {
  return (
    <TrainingFrame
      title="Train a route model"
      table={{
        title: "History",
        note: "The routes that units took, what was known of them, and how they turned out.",
        label: "Executed routes",
      }}
      Setup={Setup}
      job={(model) => <RouteJob model={model} />}
    />
  );
}

function Setup({ file, upload, onStart }: SetupProps): JSX.Element {
  const [chosen, setChosen] = useState(noChoices);
  const [overrides, setOverrides] = useState<Overrides>({ ignore: [], confirm: [] });
  const lacking = lackingIn(chosen);
  const settings = lacking
    ? {}
    : { ...settingsOf(chosen), ignore: overrides.ignore, inputs: overrides.confirm };
  const inspection = useQuery(
    [settings],
    (signal) => routes.upload("inspectHistory", { settings }, upload, signal),
    {
      keep: true,
      constant: true,
      delay: 150,
    },
  );
  const card = inspection.data?.card;
  return (
    <>
      <StartForm
        names={useRouteNames()}
        inspection={inspection}
        lacking={lacking}
        start={(model) => routes.upload("trainRouteModel", { model, settings }, upload)}
        onStart={onStart}
      >
        <HistoryFields file={file} columns={card?.columns ?? []} chosen={chosen} onChange={setChosen} />
      </StartForm>
      {card && !lacking && (
        <div class={layoutOf(card)}>
          <History
            card={card}
            stale={inspection.stale}
            control={({ name, role }) =>
              role !== "ROUTE_COLUMN_ROLE_PATH" &&
              role !== "ROUTE_COLUMN_ROLE_OUTCOME" && (
                <OverrideField column={name} value={overrides} onChange={setOverrides} />
              )
            }
          />
          {card.plant && <Flow card={card} />}
        </div>
      )}
    </>
  );
}
