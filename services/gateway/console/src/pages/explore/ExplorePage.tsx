import type { JSX } from "preact";
import { Tabs } from "../../components/Tabs";
import { GraphPage } from "../../shell/GraphPage";
import { Entities } from "./Entities";
import { Export } from "./Export";
import { History } from "./History";
import { Paths } from "./Paths";
import { Relations } from "./Relations";

export function ExplorePage(): JSX.Element {
  return (
    <GraphPage page="explore" title="Explore">
      {(graph) => (
        <Tabs
          subject={{ graph }}
          tabs={[
            { view: "entities", title: "Entities", Component: Entities },
            { view: "paths", title: "Paths", Component: Paths },
            { view: "relations", title: "Relations", Component: Relations },
            { view: "history", title: "History", Component: History },
            { view: "export", title: "Export", Component: Export },
          ]}
        />
      )}
    </GraphPage>
  );
}
