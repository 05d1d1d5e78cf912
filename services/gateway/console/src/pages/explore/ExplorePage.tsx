import type { JSX } from "preact";
import { Tabs } from "../../components/Tabs";
import { GraphPage } from "../../shell/GraphPage";
import { Entities } from "./Entities";
import { Export } from "./Export";
import { History } from "./History";
import { Merges } from "./Merges";
import { Paths } from "./Paths";
import { Relations } from "./Relations";

export function ExplorePage(): JSX.Element {
  return (
    <GraphPage page="explore" title="Explore">
      {(graph) => (
        <Tabs
          subject={{ graph }}
          tabs={[
            { view: "entities", title: "Entities", content: <Entities graph={graph} /> },
            { view: "paths", title: "Paths", content: <Paths graph={graph} /> },
            { view: "relations", title: "Relations", content: <Relations graph={graph} /> },
            { view: "merges", title: "Merges", content: <Merges graph={graph} /> },
            { view: "history", title: "History", content: <History graph={graph} /> },
            { view: "export", title: "Export", content: <Export graph={graph} /> },
          ]}
        />
      )}
    </GraphPage>
  );
}
