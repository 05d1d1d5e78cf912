import type { JSX } from "preact";
import { CheckField } from "./Fields";

export const toggled = (names: string[], name: string, wanted: boolean): string[] => [
  ...names.filter((other) => other !== name),
  ...(wanted ? [name] : []),
];

interface Props {
  label: string;
  all: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** Any number of some names. */
export function Choices({ label, all, chosen, onChange }: Props): JSX.Element {
  return (
    <fieldset>
      <legend>{label}</legend>
      <div class="choices">
        {all.map((name) => (
          <CheckField
            label={name}
            value={chosen.includes(name)}
            onChange={(on) => onChange(toggled(chosen, name, on))}
          />
        ))}
      </div>
    </fieldset>
  );
}
