import type { JSX } from "preact";
import { links } from "../../api/services";
import { ModelVersions } from "../../components/ModelVersions";
import { Empty } from "../../components/Notice";
import { Tabs } from "../../components/Tabs";
import { GraphPage } from "../../shell/GraphPage";
import { linkTo } from "../../shell/route";
import { Doubtful } from "./Doubtful";
import { Evaluate } from "./Evaluate";
import { LinkCard } from "./LinkCard";
import { Predict } from "./Predict";
import { Suggestions } from "./Suggestions";
import { Training } from "./Training";

export function TrainPage(): JSX.Element {
  return (
    <GraphPage page="train" title="Train">
      {(graph) => (
        <Tabs
          subject={{ graph }}
          tabs={[
            { view: "training", title: "Training", content: <Training graph={graph} /> },
            { view: "versions", title: "Versions", content: <Versions graph={graph} /> },
            {
              view: "evaluate",
              title: "Evaluate",
              content: (
                <Evaluate
                  process="link_prediction"
                  graph={graph}
                  submit={(request, test) => links.upload("evaluateLinkModel", request, test)}
                />
              ),
            },
            { view: "predict", title: "Predict links", content: <Predict graph={graph} /> },
            { view: "suggest", title: "Missing facts", content: <Suggestions graph={graph} /> },
            { view: "doubt", title: "Doubtful facts", content: <Doubtful graph={graph} /> },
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
      Card={LinkCard}
      empty={
        <Empty title="This graph has no model yet">
          <a href={linkTo("train", { graph })}>Train one</a> to get its first version.
        </Empty>
      }
    />
  );
}
