import type { JSX } from "preact";
import { DataTable, Details } from "../../../components/DataTable";
import { Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { count, figure } from "../../../format";
import { linkTo } from "../../../shell/route";
import { parametersOf } from "../case/observations";
import type { Vibration } from "../messages";
import { SpectrumPlot } from "./SpectrumPlot";

export function Analysis({ answer, model }: { answer: Vibration; model?: string }): JSX.Element {
  const { fault, signs, velocitySpectrum, envelopeSpectrum } = answer;
  const observed = parametersOf(signs.map(({ name, present }) => [name, present ? "present" : "absent"]));
  const tone =
    fault === "BEARING_FAULT_UNSPECIFIED" ? "plain" : fault === "BEARING_FAULT_NONE" ? "done" : "attention";
  return (
    <>
      <Panel
        title="Signs"
        note={`${figure(answer.seconds)} s at ${count(Math.round(answer.rateHz ?? 0))} Hz.`}
        controls={
          <div class="chips start">
            <a href={linkTo("diagnosis/case", { model, ...observed })}>Diagnose with these signs</a>
          </div>
        }
      >
        <Notice tone={tone}>
          <strong>{answer.summary}</strong>
          {answer.notes.map((note) => (
            <div class="small">{note}</div>
          ))}
        </Notice>
        <DataTable
          label="Signs"
          rows={signs}
          columns={[
            { header: "Sign", cell: ({ name }) => name },
            {
              header: "Found",
              cell: ({ present }) =>
                present ? <strong class="attention-text whole">▲ present</strong> : "absent",
            },
            { header: "Why", cell: ({ reason }) => <span class="muted">{reason}</span> },
          ]}
        />
      </Panel>
      {envelopeSpectrum && (
        <SpectrumPlot title="Envelope spectrum" spectrum={envelopeSpectrum} multiples={5} />
      )}
      {velocitySpectrum && (
        <SpectrumPlot title="Velocity spectrum" spectrum={velocitySpectrum} multiples={10} />
      )}
      <Panel title="Features">
        <div class="halves">
          {[answer.features.slice(0, 9), answer.features.slice(9)].map((features) => (
            <Details items={features.map(({ name, value, unit }) => [name, `${figure(value, 3)} ${unit}`])} />
          ))}
        </div>
      </Panel>
    </>
  );
}
