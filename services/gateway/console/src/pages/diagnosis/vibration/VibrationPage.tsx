import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../../api/hooks";
import { vibrations } from "../../../api/services";
import { Form, NumberField, numberIn, SelectField, TextField } from "../../../components/Fields";
import { FileBox, FilePreview, uploadOf, usePickedFile } from "../../../components/FilePicker";
import { Failure, Loading } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { amend, useRoute } from "../../../shell/route";
import type { Vibration } from "../messages";
import { Analysis } from "./Analysis";

const units: [string, string][] = [
  ["", "The header's, else g"],
  ["g", "g"],
  ["m/s2", "m/s²"],
  ["mm/s", "mm/s"],
];

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*?,/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export function VibrationPage(): JSX.Element {
  // The machine's settings are in the link, so that it can be kept for the next record.
  const { parameters } = useRoute();
  const field = (name: string): { value: string; onChange: (value: string) => void } => ({
    value: parameters[name] ?? "",
    onChange: (value) => amend({ [name]: value }),
  });
  const request = {
    rateHz: numberIn(parameters.rate),
    rpm: numberIn(parameters.rpm),
    bearing: parameters.bearing,
    channel: parameters.channel,
    unit: parameters.unit,
    scale: numberIn(parameters.scale),
    velocityLimitMmS: numberIn(parameters.limit),
  };
  const table = usePickedFile();
  const [wav, setWav] = useState<File>();
  const choose = (file: File | undefined): void => {
    const isWav = /\.wave?$/i.test(file?.name ?? "");
    setWav(isWav ? file : undefined);
    table.set(isWav ? undefined : uploadOf(file));
  };
  const question = JSON.stringify([table.version, request]);
  const [last, setLast] = useState<{ question: string; answer: Vibration }>();
  const action = useAction();
  const analyse = async (): Promise<void> => {
    const answer = wav
      ? await vibrations.call("analyseVibration", { ...request, source: wav.name, wav: await base64Of(wav) })
      : table.readable && (await vibrations.upload("analyseVibration", request, table.readable));
    setLast(answer && { question, answer });
  };
  const shown = last?.question === question ? last.answer : undefined;
  return (
    <>
      <div class="page-head">
        <h1>Vibration</h1>
      </div>
      <div class="stack">
        <Panel
          title="Record"
          note="At least ten revolutions at a steady speed. It needs no model, and is not stored."
        >
          <Form stacked onSubmit={() => action.run(analyse)}>
            <FileBox
              label="Vibration record"
              hint="Choose or drop a WAV file, or a column of samples in a CSV, Excel or Parquet file"
              file={wav ?? table.upload?.file}
              onChange={choose}
            />
            {table.upload && (
              <details open={Boolean(table.preview.error)}>
                <summary>How the file was read</summary>
                <FilePreview picked={table} />
              </details>
            )}
            <div class="row">
              <NumberField label="Speed (rpm)" required {...field("rpm")} />
              <NumberField label="Sample rate (Hz)" placeholder="the file's" {...field("rate")} />
              <TextField
                label="Bearing: balls, ball diameter, pitch diameter"
                placeholder="9, 7.94, 39.04"
                wide
                {...field("bearing")}
              />
            </div>
            <div class="row">
              <SelectField label="Unit" options={units} {...field("unit")} />
              <NumberField label="Scale" placeholder="1" {...field("scale")} />
              <TextField label="Channel" placeholder="if there are several" {...field("channel")} />
              <NumberField label="Velocity limit (mm/s)" placeholder="4.5" {...field("limit")} />
              <button type="submit" class="primary" disabled={action.busy || !(wav ?? table.readable)}>
                Analyse
              </button>
              {action.busy && <Loading>Analysing…</Loading>}
            </div>
            <Failure error={action.error} />
          </Form>
        </Panel>
        {shown && <Analysis answer={shown} model={parameters.model} />}
      </div>
    </>
  );
}
