import type { JSX } from "preact";
import { ColumnField } from "../../components/ColumnField";
import { LinesField, SelectField, TextField } from "../../components/Fields";
import type { PickedFile } from "../../components/FilePicker";
import type { RouteColumn, RouteSettings } from "./models";

export const noChoices = {
  form: "table",
  route: "",
  unit: "",
  step: "",
  time: "",
  goal: "",
  outcome: "",
  good: "",
  cost: "",
  reject: "",
  rejectValue: "",
  group: "",
  plant: "",
  tree: "",
};

type Chosen = typeof noChoices;

/** What the user has yet to choose, or "". */
export function lackingIn({ form, route, unit, step, time, goal, outcome, good, cost }: Chosen): string {
  if (form === "table" ? !route : !(unit && step && time)) return "Choose the columns that tell the route.";
  const complete = goal && outcome && (goal !== "good" || good) && (goal !== "price" || cost);
  return complete ? "" : "Say which way the outcome is good.";
}

/** The arcs of lines such as "A > B > C". */
const arcsIn = (text: string): RouteSettings["plant"] =>
  text.split("\n").flatMap((line) => {
    const names = line.split(">").map((name) => name.trim());
    return names.slice(1).map((to, index) => ({ from: names[index], to }));
  });

export function settingsOf(chosen: Chosen): RouteSettings {
  const { route, unit, step, time, goal, outcome, group, tree } = chosen;
  const goals: Record<string, RouteSettings> = {
    price: { price: outcome, cost: chosen.cost },
    maximise: { maximise: outcome },
    minimise: { minimise: outcome },
    good: { good: { column: outcome, value: chosen.good } },
  };
  return {
    ...(chosen.form === "table" ? { route } : { unit, step, time, plant: arcsIn(chosen.plant) }),
    ...goals[goal],
    ...(chosen.reject && { reject: { column: chosen.reject, value: chosen.rejectValue } }),
    ...(tree && { method: "METHOD_CLASSES" }),
    ...(tree === "printed" && { criterion: "SPLIT_CRITERION_FORCE" }),
    group,
  };
}

interface Props {
  file: PickedFile;
  columns: RouteColumn[];
  chosen: Chosen;
  onChange: (chosen: Chosen) => void;
}

export function HistoryFields({ file, columns, chosen, onChange }: Props): JSX.Element {
  const bound = (key: keyof Chosen, label: string) => ({
    label,
    value: chosen[key],
    onChange: (value: string): void => onChange({ ...chosen, [key]: value }),
  });
  const column = (key: keyof Chosen, label: string, none = "Choose one"): JSX.Element => (
    <ColumnField key={key} {...bound(key, label)} file={file} none={none} />
  );
  const valuesOf = (name: string): string[] | undefined => columns.find((own) => own.name === name)?.values;
  const { form, goal } = chosen;
  return (
    <>
      <div class="row">
        <SelectField
          {...bound("form", "A row is")}
          options={[
            ["table", "a unit, at one fork"],
            ["log", "an event of a log"],
          ]}
        />
        {form === "table"
          ? column("route", "Column of routes")
          : [
              column("unit", "Column of units"),
              column("step", "Column of aggregates"),
              column("time", "Column of times"),
            ]}
      </div>
      <div class="row">
        <SelectField
          {...bound("goal", "A good outcome is")}
          options={[
            ["", "Choose one"],
            ["price", "a high price for its cost"],
            ["maximise", "a high number"],
            ["minimise", "a low number"],
            ["good", "a certain value"],
          ]}
        />
        {goal && column("outcome", goal === "price" ? "Column of prices" : "Column of outcomes")}
        {goal === "price" && column("cost", "Column of costs")}
        {goal === "good" && (
          <TextField {...bound("good", "Good value")} suggestions={valuesOf(chosen.outcome)} />
        )}
      </div>
      <details>
        <summary>Rejects, groups, the plant's arcs and the paper's tree</summary>
        <div class="stack">
          <div class="row">
            {column("reject", "Marks a reject", "As found")}
            {chosen.reject && (
              <TextField {...bound("rejectValue", "By the value")} suggestions={valuesOf(chosen.reject)} />
            )}
            {column("group", "Groups, such as heats", "As found")}
            <SelectField
              {...bound("tree", "Tree")}
              options={[
                ["", "of routes (recommended)"],
                ["classes", "of outcome classes, corrected"],
                ["printed", "of outcome classes, as printed"],
              ]}
            />
          </div>
          {form === "log" && (
            <LinesField {...bound("plant", "Arcs that exist, as lines of A > B > C. Empty: discovered")} />
          )}
        </div>
      </details>
    </>
  );
}
