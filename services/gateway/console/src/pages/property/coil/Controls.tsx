import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../../../api/http";
import type { CoilPrediction, ColumnReport, ColumnRole } from "../../../api/messages";
import { properties } from "../../../api/services";
import { Dialog } from "../../../components/Dialog";
import { NumberField, plainOptions, SelectField, TextField } from "../../../components/Fields";
import { FilePicker, usePickedFile } from "../../../components/FilePicker";
import { Panel } from "../../../components/Panel";
import { useRoute } from "../../../shell/route";
import { holdsWords, span } from "../words";
import { type Coil, coilOf, typicalCoil } from "./coil";

const groups: [string, ColumnRole[]][] = [
  ["Grade and categories", ["COLUMN_ROLE_GRADE", "COLUMN_ROLE_CATEGORY"]],
  ["Chemistry", ["COLUMN_ROLE_ELEMENT"]],
  ["Process", ["COLUMN_ROLE_PROCESS", "COLUMN_ROLE_METALLURGY"]],
];

interface Props {
  model: string;
  inputs: ColumnReport[];
  coil: Coil;
  flags: CoilPrediction["flags"];
  /** `from` says where a whole new coil came from. */
  onChange: (coil: Coil, from?: string) => void;
}

export function Controls({ model, inputs, coil, flags, onChange }: Props): JSX.Element {
  const { from } = useRoute().parameters;
  const [picking, setPicking] = useState(false);
  const file = usePickedFile();
  const [row, setRow] = useState("1");
  return (
    <Panel title="Inputs" note={`Started from ${from || "the medians"}.`}>
      <div class="row">
        <button type="button" onClick={() => setPicking(true)}>
          Take a coil from a file
        </button>
        <button type="button" onClick={() => onChange(typicalCoil(inputs), "")}>
          Reset to the medians
        </button>
      </div>
      {groups.map(([title, roles]) => {
        const own = inputs.filter(({ role }) => roles.includes(role));
        return (
          own.length > 0 && (
            <fieldset>
              <legend>{title}</legend>
              <div class="controls">
                {own.map((column) => (
                  <Control
                    key={column.name}
                    column={column}
                    value={coil.get(column.name) ?? ""}
                    flagged={flags.some((flag) => flag.column === column.name)}
                    onChange={(value) => onChange(new Map(coil).set(column.name, value))}
                  />
                ))}
              </div>
            </fieldset>
          )
        );
      })}
      {picking && (
        <Dialog
          title="Take a coil from a file"
          verb="Take it"
          onClose={() => setPicking(false)}
          work={async () => {
            if (!file.upload) throw new ApiError("INVALID_ARGUMENT", "Choose a file first.");
            const onlyRow = Math.max(1, Number(row));
            const [answer] = (await properties.upload("predictProperties", { model, onlyRow }, file.upload))
              .predictions;
            if (!answer?.inputs || answer.error) throw new ApiError("INVALID_ARGUMENT", answer?.error ?? "");
            onChange(coilOf(inputs, answer.inputs), `coil ${onlyRow} of ${file.upload.file.name}`);
          }}
        >
          <FilePicker label="Coils" picked={file} />
          <TextField
            label="Coil, counted from 1 below the header"
            type="number"
            step={1}
            value={row}
            onChange={setRow}
            required
          />
        </Dialog>
      )}
    </Panel>
  );
}

interface ControlProps {
  column: ColumnReport;
  value: string;
  flagged: boolean;
  onChange: (value: string) => void;
}

function Control({ column, value, flagged, onChange }: ControlProps): JSX.Element {
  const { name, levels, minimum = 0, maximum = 0 } = column;
  const flag = flagged && <span class="attention-text">▲ flagged </span>;
  if (holdsWords(column)) {
    const words = [...new Set([...levels, value])].filter(Boolean).sort();
    return (
      <div class={flagged ? "flagged" : ""}>
        <SelectField
          label={name}
          value={value}
          options={[...plainOptions(words), ["", "Not known"]]}
          onChange={onChange}
        />
        <div class="range">{flag}</div>
      </div>
    );
  }
  // A round step, with 100 to 1,000 of them in the range.
  const step = Number(`1e${Math.floor(Math.log10((maximum - minimum || 1) / 100))}`);
  const rounded = (end: number): number => Number((Math.round(end / step) * step).toPrecision(12));
  return (
    <div class={flagged ? "flagged" : ""}>
      <NumberField label={name} value={value} placeholder="not known" onChange={onChange} />
      {maximum > minimum && (
        // The field above does the same for the keyboard, which so has half as many stops.
        <input
          type="range"
          tabIndex={-1}
          aria-hidden="true"
          min={rounded(minimum)}
          max={rounded(maximum)}
          step={step}
          value={value || column.median}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
      <div class="range">
        {flag}
        {maximum === minimum && "always "}
        {span(minimum, maximum)}
      </div>
    </div>
  );
}
