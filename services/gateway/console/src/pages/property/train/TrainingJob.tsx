import type { JSX } from "preact";
import type { ModelVersion } from "../../../api/messages";
import { JobPanel } from "../../../components/JobPanel";
import { linkTo } from "../../../shell/route";
import { Summary } from "../card/Summary";

export function TrainingJob({ model }: { model: string }): JSX.Element {
  return (
    <JobPanel<ModelVersion> process="property" subject={model} kind="train" empty={null}>
      {(version) => (
        <>
          <nav class="chips start" aria-label="Next steps">
            <a href={linkTo("property/model", { model, version: String(version.version) })}>
              Open the whole card
            </a>
            <a href={linkTo("property/coil", { model })}>Try one coil</a>
            <a href={linkTo("property/batch", { model })}>Predict a batch</a>
          </nav>
          <Summary version={version} />
        </>
      )}
    </JobPanel>
  );
}
