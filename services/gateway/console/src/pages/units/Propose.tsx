import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { plainOptions, SelectField } from "../../components/Fields";
import { Loaded } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { counted } from "../../format";
import { useCanEdit } from "../../shell/caller";
import { amend, linkTo, useRoute } from "../../shell/route";
import { ProposeButton } from "../knowledge/Propose";
import { graphsThatKnow } from "./graphs";
import type { Associations } from "./messages";

export function Propose({ found: { defect, proposals } }: { found: Associations }): JSX.Element | null {
  const { graph } = useRoute().parameters;
  const knowing = useQuery([defect], (signal) => graphsThatKnow(defect, signal));
  if (!useCanEdit() || proposals.length === 0) return null;
  return (
    <Panel title="Send to review" note="An accepted one joins the graph as an association, not as a cause.">
      <Loaded query={knowing}>
        {(all) => {
          const chosen = all.find((one) => one.graph === graph) ?? all[0];
          return chosen ? (
            <div class="row">
              <SelectField
                label="Graph"
                value={chosen.graph}
                options={plainOptions(all.map((one) => one.graph))}
                onChange={(name) => amend({ graph: name })}
              />
              <ProposeButton
                key={chosen.graph}
                graph={chosen.graph}
                label={`Send ${counted(proposals.length, "association")}`}
                facts={proposals.map((fact) => ({ ...fact, triple: { ...fact.triple, tail: chosen.name } }))}
              />
            </div>
          ) : (
            <p class="muted">
              No graph has this defect. <a href={linkTo("import")}>Import a sheet</a> of defects and causes
              first.
            </p>
          );
        }}
      </Loaded>
    </Panel>
  );
}
