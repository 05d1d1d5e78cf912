import type { JSX } from "preact";
import type { ModelVersion } from "../../api/messages";
import { links } from "../../api/services";
import { JobPanel } from "../../components/JobPanel";
import { ModelCard } from "../../components/ModelCard";
import { Empty } from "../../components/Notice";
import { ReaderNotice } from "../../shell/caller";
import { GraphTraining } from "./GraphTraining";

export function Training({ graph }: { graph: string }): JSX.Element {
  return (
    <>
      <ReaderNotice doing="Training" />
      <GraphTraining
        graph={graph}
        verb="Start training"
        submit={(request, file) =>
          file ? links.upload("trainLinkModel", request, file) : links.call("trainLinkModel", request)
        }
      >
        <p class="muted">
          A model learns from the graph's facts and suggests links that no one has recorded. Without a
          validation file, some facts are held out to score it.
        </p>
      </GraphTraining>
      <JobPanel<ModelVersion>
        process="link_prediction"
        subject={graph}
        kind="train"
        empty={
          <Empty title="No training yet">
            Root causes already work from the recorded facts. A model adds inferred ones.
          </Empty>
        }
      >
        {(version) => <ModelCard version={version} />}
      </JobPanel>
    </>
  );
}
