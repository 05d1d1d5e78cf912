import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { NumberField, plainOptions, SelectField, TextField } from "../../../components/Fields";
import { count, figure } from "../../../format";
import type { Catalogue, Diagnosis, Sign } from "../messages";
import type { Observations } from "./observations";

export type Observe = (name: string, value: string) => void;

const mostShown = 150;

const ticks = [
  ["present", "Present"],
  ["absent", "Absent"],
  ["", "Not observed"],
] as const;

interface TickProps {
  name: string;
  remark?: string;
  value: string;
  observe: Observe;
}

function Tick({ name, remark, value, observe }: TickProps): JSX.Element {
  const id = useId();
  return (
    <div class="tick" role="radiogroup" aria-labelledby={id}>
      <div>
        <span id={id}>{name}</span>
        <div class="muted small">{remark}</div>
      </div>
      {ticks.map(([state, text]) => (
        <label class={state}>
          <input type="radio" name={id} checked={value === state} onChange={() => observe(name, state)} />
          {text}
        </label>
      ))}
    </div>
  );
}

interface Props {
  catalogue: Catalogue;
  observations: Observations;
  /** As the service saw them, with those that readings decided. */
  decided: Diagnosis["observed"];
  observe: Observe;
}

export function SignControls({ catalogue, observations, decided, observe }: Props): JSX.Element {
  const [filter, setFilter] = useState("");
  const total = catalogue.signs.length + catalogue.points.length;
  const matches = ({ name, aliases }: { name: string; aliases: string[] }): boolean =>
    [name, ...aliases].some((text) => text.toLowerCase().includes(filter.trim().toLowerCase()));
  const matching = catalogue.signs.filter(matches);
  const signs = matching.filter(({ name }, index) => index < mostShown || observations.has(name));
  const points = catalogue.points
    .filter(matches)
    .filter(({ name }, index) => index < mostShown || observations.has(name));
  const field = (name: string): { value: string; onChange: (value: string) => void } => ({
    value: observations.get(name) ?? "",
    onChange: (value) => observe(name, value),
  });

  const remarkOn = ({ name, point, above, below }: Sign): string => {
    if (!point) return "";
    const unit = catalogue.points.find((other) => other.name === point)?.unit ?? "";
    const limits = [
      above !== undefined && `above ${figure(above)}`,
      below !== undefined && `below ${figure(below)}`,
    ];
    const state = !observations.has(name) && decided.find(({ sign }) => sign === name)?.value;
    return `${point} ${limits.filter(Boolean).join(" or ")} ${unit}${state ? `: ${state}, by the reading` : ""}`;
  };
  const tickOf = (sign: Sign): JSX.Element => (
    <Tick
      key={sign.name}
      name={sign.name}
      remark={remarkOn(sign)}
      value={field(sign.name).value}
      observe={observe}
    />
  );
  const tickable = signs
    .filter(({ kind }) => kind === "SIGN_KIND_TICK")
    .sort((a, b) => a.name.localeCompare(b.name));
  const others = signs.filter(({ kind }) => kind !== "SIGN_KIND_TICK");
  const faults = tickable.filter(({ isCause }) => isCause);
  const readings = (
    <div class="controls readings">
      {points.map(({ name, unit }) => (
        <NumberField key={name} label={unit ? `${name} (${unit})` : name} {...field(name)} />
      ))}
      {others.map(({ name, kind, states, minimum, maximum }) =>
        kind === "SIGN_KIND_STATE" ? (
          <SelectField
            key={name}
            label={name}
            options={[["", "not observed"], ...plainOptions(states)]}
            {...field(name)}
          />
        ) : (
          <NumberField
            key={name}
            label={name}
            placeholder={`${figure(minimum, 3)} to ${figure(maximum, 3)}`}
            {...field(name)}
          />
        ),
      )}
    </div>
  );
  // Many readings would push the ticks out of sight.
  const [readingsOpen] = useState(
    points.length + others.length <= 4 ||
      points.length + others.length > tickable.length ||
      [...points, ...others].some(({ name }) => observations.has(name)),
  );
  return (
    <>
      {total > 12 && <TextField label="Find a sign" value={filter} onChange={setFilter} />}
      {tickable.length === 0
        ? readings
        : points.length + others.length > 0 && (
            <details open={readingsOpen || filter !== ""}>
              <summary>
                {others.some(({ kind }) => kind === "SIGN_KIND_STATE") ? "States and readings" : "Readings"}
              </summary>
              {readings}
            </details>
          )}
      <div>{tickable.filter(({ isCause }) => !isCause).map(tickOf)}</div>
      {faults.length > 0 && (
        <details open={filter !== ""}>
          <summary>Faults that are confirmed or ruled out</summary>
          {faults.map(tickOf)}
        </details>
      )}
      {matching.length > signs.length && (
        <p class="muted">
          {count(matching.length - signs.length)} more: find them by name, or choose a part.
        </p>
      )}
    </>
  );
}
