import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ModelVersion } from "../../api/messages";
import { links } from "../../api/services";
import { CheckField, NumberField, plainOptions, SelectField } from "../../components/Fields";
import { JobPanel } from "../../components/JobPanel";

import { Empty } from "../../components/Notice";
import { ReaderNotice } from "../../shell/caller";
import { GraphTraining } from "./GraphTraining";
import { LinkCard } from "./LinkCard";

export function Training({ graph }: { graph: string }): JSX.Element {
  const [method, setMethod] = useState("blend");
  const [minutes, setMinutes] = useState("25");
  const [device, setDevice] = useState("auto");
  const [labels, setLabels] = useState(true);
  const settings = { method, device, noLabels: !labels, timeBudgetSeconds: Math.ceil(60 * Number(minutes)) };
  return (
    <>
      <ReaderNotice doing="Training" />
      <GraphTraining
        graph={graph}
        verb="Start training"
        submit={(start, file) => {
          const request = { ...start, ...settings };
          return file ? links.upload("trainLinkModel", request, file) : links.call("trainLinkModel", request);
        }}
        fields={
          <>
            <SelectField
              label="Method"
              value={method}
              options={[
                ["blend", "Blend"],
                ["kgtbrn", "KGTBRN alone"],
              ]}
              onChange={setMethod}
            />
            <NumberField label="Time budget, minutes" value={minutes} onChange={setMinutes} required />
            <SelectField
              label="Device"
              value={device}
              options={plainOptions(["auto", "cpu", "cuda"])}
              onChange={setDevice}
            />
            <CheckField label="Read the labels" value={labels} onChange={setLabels} />
          </>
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
        {(version) => <LinkCard version={version} />}
      </JobPanel>
    </>
  );
}
