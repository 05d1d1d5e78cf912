import type { ComponentChildren, JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { nullIfNotFound } from "../../api/http";
import { modelsOf, rules } from "../../api/services";
import { ModelVersions } from "../../components/ModelVersions";
import { Empty, Loading } from "../../components/Notice";
import { Tabs } from "../../components/Tabs";
import { GraphPage } from "../../shell/GraphPage";
import { linkTo } from "../../shell/route";
import { Evaluate } from "../train/Evaluate";
import { Ask } from "./Ask";
import { Mining } from "./Mining";
import { evaluator } from "./messages";
import { RuleCard } from "./RuleCard";
import { RuleList } from "./RuleList";

export function RulesPage(): JSX.Element {
  return (
    <GraphPage page="rules" title="Rules">
      {(graph) => <Views graph={graph} />}
    </GraphPage>
  );
}

function Views({ graph }: { graph: string }): JSX.Element {
  const none = (
    <Empty title="This graph has no rules yet">
      <a href={linkTo("rules", { graph, view: "mine" })}>Mine them</a> from its facts, or import them there.
    </Empty>
  );
  const mined = (content: ComponentChildren): JSX.Element => (
    <WithVersion graph={graph} none={none}>
      {content}
    </WithVersion>
  );
  return (
    <Tabs
      subject={{ graph }}
      tabs={[
        { view: "list", title: "Rules", content: mined(<RuleList graph={graph} />) },
        { view: "ask", title: "Ask", content: mined(<Ask graph={graph} />) },
        { view: "mine", title: "Mine", content: <Mining graph={graph} /> },
        {
          view: "versions",
          title: "Versions",
          content: <ModelVersions process={evaluator} model={graph} empty={none} Card={RuleCard} />,
        },
        {
          view: "evaluate",
          title: "Evaluate",
          content: mined(
            <Evaluate
              process={evaluator}
              graph={graph}
              submit={(request, test) => rules.upload("evaluateRules", request, test)}
            />,
          ),
        },
      ]}
    />
  );
}

interface Props {
  graph: string;
  none: ComponentChildren;
  children: ComponentChildren;
}

/** Only a sure answer hides the view: rules are still served while the list of versions cannot be read. */
function WithVersion({ graph, none, children }: Props): JSX.Element {
  const { data, error } = useQuery([graph], async (signal) => {
    const list = await modelsOf(evaluator)
      .call("listModelVersions", { model: graph, pageSize: 1 }, signal)
      .catch(nullIfNotFound);
    return Boolean(list?.versions.length);
  });
  return <>{data === false ? none : data || error ? children : <Loading />}</>;
}
