import type { JSX } from "preact";
import type { ModelVersion } from "../../../api/messages";
import { plainOptions, SelectField } from "../../../components/Fields";
import { CardFrame } from "../../../components/ModelFrame";
import { Tabs } from "../../../components/Tabs";
import { amend, useRoute } from "../../../shell/route";
import { Cleaning, Columns } from "../Columns";
import { detailsOf, frameOf, useDatasets } from "../ModelPage";
import { Clusters } from "./Clusters";
import { Inputs } from "./Inputs";
import { Scores } from "./Scores";
import { Summary } from "./Summary";

export function CardPage(): JSX.Element {
  return <CardFrame {...frameOf(useDatasets())} Card={Card} />;
}

function Card({ version }: { version: ModelVersion }): JSX.Element {
  const { parameters } = useRoute();
  const card = detailsOf(version);
  const report = card.targets.find(({ target }) => target === parameters.target) ?? card.targets[0];
  const chooser = card.targets.length > 1 && (
    <SelectField
      label="Target"
      hideLabel
      value={report?.target ?? ""}
      options={plainOptions(card.targets.map(({ target }) => target))}
      onChange={(target) => amend({ target })}
    />
  );
  return (
    <>
      <Summary version={version} />
      <Tabs
        subject={{ model: version.model, version: parameters.version, target: parameters.target }}
        tabs={[
          {
            view: "scores",
            title: "Scores",
            content: report && <Scores report={report} chooser={chooser} />,
          },
          {
            view: "inputs",
            title: "Inputs and graph",
            content: report && <Inputs report={report} chooser={chooser} />,
          },
          { view: "clusters", title: "Clusters", content: card.router && <Clusters router={card.router} /> },
          {
            view: "data",
            title: "Columns and cleaning",
            content: (
              <>
                <Cleaning card={card} />
                <Columns card={card} />
              </>
            ),
          },
        ]}
      />
    </>
  );
}
