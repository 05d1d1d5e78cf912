import type { JSX } from "preact";
import { unescaped } from "../../../api/http";
import type { ColumnReport, ColumnRole, PropertyCard } from "../../../api/messages";
import { CheckField, plainOptions, SelectField } from "../../../components/Fields";
import { Notice } from "../../../components/Notice";
import { withControls } from "../../../format";
import { columnRoles, holdsWords, isInput } from "../words";
import { type Choice, type Choices, withRole } from "./choices";

export type Choose = (column: string, choice?: Choice) => void;

const target: Choice = { role: "COLUMN_ROLE_TARGET" };

const meanings = [
  ...["coiling temperature", "thickness", "A1", "A3", "DF", "VF"],
  ..."C Si Mn P S Al N Nb V Ti Cr Ni Cu Mo B W Co Sn Ca".split(" "),
];

/** Offers the recognised lab results, and any other column on request. */
export function Targets({
  card,
  choices,
  choose,
}: {
  card: PropertyCard;
  choices: Choices;
  choose: Choose;
}): JSX.Element {
  const targets = withRole(choices, "COLUMN_ROLE_TARGET");
  const offered = ({ name, role }: ColumnReport): boolean =>
    role === "COLUMN_ROLE_RESULT" || role === "COLUMN_ROLE_TARGET" || targets.includes(name);
  const others = card.columns
    .filter((column) => !offered(column) && !holdsWords(column))
    .map(({ name }) => name);
  return (
    <fieldset>
      <legend>Predict</legend>
      <div class="row centred spread">
        {card.columns.filter(offered).map(({ name }) => (
          <CheckField
            key={name}
            label={name}
            value={targets.includes(name)}
            onChange={(on) => choose(name, on ? target : undefined)}
          />
        ))}
        <SelectField
          label="Another column to predict"
          hideLabel
          value=""
          options={[["", "Another column…"], ...plainOptions(others)]}
          onChange={(name) => name && choose(name, target)}
        />
      </div>
    </fieldset>
  );
}

interface FieldProps {
  column: ColumnReport;
  choice?: Choice;
  choose: Choose;
}

export function RoleField({ column: { name, role }, choice, choose }: FieldProps): JSX.Element {
  const undo: [string, string][] = choice ? [["", "As recognised"]] : [];
  return (
    <SelectField<ColumnRole | "">
      label={`Role of ${name}`}
      hideLabel
      value={choice?.role ?? role}
      options={[...undo, ...Object.entries(columnRoles)]}
      onChange={(next) => choose(name, next ? { role: next } : undefined)}
    />
  );
}

export function MeaningField({ column, choice, choose }: FieldProps): JSX.Element | null {
  const inEffect = { ...column, role: choice?.role ?? column.role };
  if (!isInput(inEffect) || holdsWords(inEffect)) return null;
  const value = choice?.meaning ?? column.meaning;
  const first = choice?.meaning ? "As recognised" : value ? "" : "–";
  const options = plainOptions([...new Set([...meanings, value])].filter(Boolean));
  return (
    <SelectField
      label={`What ${column.name} measures`}
      hideLabel
      value={value}
      options={first ? [["", first], ...options] : options}
      onChange={(meaning) => choose(column.name, meaning ? { meaning } : undefined)}
    />
  );
}

/** Why training would be refused. An input that gives the answer away can be settled on the spot. */
export function Objection({ text, choose }: { text: string; choose: Choose }): JSX.Element {
  const [, finding, quoted] = /^(column "((?:[^"\\]|\\.)*)" gives .* away \(.*?\)\.)/.exec(text) ?? [];
  if (quoted === undefined)
    return <Notice tone="attention">Training cannot start: {withControls(text)}.</Notice>;
  const name = unescaped(quoted);
  return (
    <Notice tone="attention">
      <div class="stack">
        <p>
          Training cannot start: {finding} If it is known only after the test, the model would score well and
          be useless.
        </p>
        <div class="row">
          <button type="button" onClick={() => choose(name, { role: "COLUMN_ROLE_IGNORED" })}>
            Leave it out
          </button>
          <button type="button" onClick={() => choose(name, { role: "COLUMN_ROLE_PROCESS" })}>
            Keep it: it is known before the test
          </button>
        </div>
      </div>
    </Notice>
  );
}
