import type { JSX } from "preact";
import { TrainingFrame } from "../../../components/TrainingFrame";
import { Setup } from "./Setup";
import { TrainingJob } from "./TrainingJob";

export function SheetPage(): JSX.Element {
  return (
    <TrainingFrame
      title="Train a property model"
      table={{
        title: "Sheet",
        note: "A row for each coil: its chemistry, process values and lab results, in your own units.",
        label: "Coils with lab results",
      }}
      Setup={Setup}
      job={(model) => <TrainingJob model={model} />}
    />
  );
}
