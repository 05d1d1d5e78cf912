import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../../api/hooks";
import { failures } from "../../../api/services";
import { ColumnField } from "../../../components/ColumnField";
import { Notice } from "../../../components/Notice";
import { type SetupProps, TrainingFrame } from "../../../components/TrainingFrame";
import {
  OverrideField,
  type Overrides,
  StartForm,
  TrainingJob,
  useLastCard,
} from "../../../components/TrainingParts";
import { failureKind, useNamesOf } from "../models";
import { Histories } from "./FailureCardPage";

const next: [string, string][] = [
  ["failure/readings", "Send readings"],
  ["failure/model", "Open the whole card"],
];

export function HistoriesPage(): JSX.Element {
  return (
    <TrainingFrame
      title="Train a failure model"
      table={{
        title: "Histories",
        note: "A row for each machine and time, up to its failure or up to today.",
        label: "Readings of machines",
      }}
      Setup={Setup}
      job={(model) => <TrainingJob process="diagnosis" model={model} jobKind="train-failure" next={next} />}
    />
  );
}

function Setup({ file, upload, onStart }: SetupProps): JSX.Element {
  const [columns, setColumns] = useState({ unit: "", time: "", failed: "", running: "" });
  const [overrides, setOverrides] = useState<Overrides>({ ignore: [], confirm: [] });
  const settings = { ...columns, ...overrides };
  const ready = Boolean(columns.unit && columns.time);
  const inspection = useQuery(
    [settings],
    async (signal) => (ready ? failures.upload("inspectHistories", { settings }, upload, signal) : undefined),
    { keep: true, constant: true },
  );
  const card = useLastCard(inspection.data?.card);
  const field = (key: keyof typeof columns, label: string, none: string): JSX.Element => (
    <ColumnField
      label={label}
      file={file}
      none={none}
      value={columns[key]}
      onChange={(name) => setColumns({ ...columns, [key]: name })}
    />
  );
  const { unit, time, failed, running } = card?.settings ?? columns;
  return (
    <>
      <StartForm
        names={useNamesOf(failureKind)}
        inspection={inspection}
        lacking={ready ? "" : "Choose the columns of machines and of times."}
        start={(model) => failures.upload("trainFailureModel", { model, settings }, upload)}
        onStart={onStart}
      >
        <div class="row">
          {field("unit", "Column of machines", "Choose one")}
          {field("time", "Column of times", "Choose one")}
          {field("failed", "Marks failures", "“failed”, if there is one")}
          {field("running", "Is 0 during stops", "“running”, if there is one")}
        </div>
        {card && !failed && (
          <Notice>No column marks failures, so each machine is taken to fail at its last row.</Notice>
        )}
      </StartForm>
      {card && (
        <Histories
          card={card}
          stale={inspection.stale}
          control={({ name }) =>
            ![unit, time, failed, running].includes(name) && (
              <OverrideField column={name} value={overrides} onChange={setOverrides} />
            )
          }
        />
      )}
    </>
  );
}
