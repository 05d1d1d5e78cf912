import type { JSX } from "preact";
import { ModelVersions } from "../../components/ModelVersions";
import { Empty } from "../../components/Notice";
import { Tabs } from "../../components/Tabs";
import { GraphPage } from "../../shell/GraphPage";
import { linkTo } from "../../shell/route";
import { Evaluate } from "./Evaluate";
import { Predict } from "./Predict";
import { Training } from "./Training";

export function TrainPage(): JSX.Element {
  return (
    <GraphPage page="train" title="Train">
      {(graph) => (
        <Tabs
          subject={{ graph }}
          tabs={[
            { view: "training", title: "Training", Component: Training },
            { view: "versions", title: "Versions", Component: Versions },
            { view: "evaluate", title: "Evaluate", Component: Evaluate },
            { view: "predict", title: "Predict links", Component: Predict },
          ]}
        />
      )}
    </GraphPage>
  );
}

function Versions({ graph }: { graph: string }): JSX.Element {
  return (
    <ModelVersions
      process="link_prediction"
      model={graph}
      empty={
        <Empty title="This graph has no model yet">
          <a href={linkTo("train", { graph })}>Train one</a> to get its first version.
        </Empty>
      }
    />
  );
}
