import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useAction, useQuery } from "../../../api/hooks";
import type { Upload } from "../../../api/http";
import type { PropertyCard } from "../../../api/messages";
import { properties } from "../../../api/services";
import { CheckField, Form, plainOptions, SelectField, TextField } from "../../../components/Fields";
import { Failure, Loading, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import type { Started } from "../../../components/TrainingFrame";
import { useRoute } from "../../../shell/route";
import { Cleaning, Columns } from "../Columns";
import { modelsIn, useDatasets } from "../ModelPage";
import { type Choose, MeaningField, Objection, RoleField, Targets } from "./ColumnControls";
import { type Choices, chosen, settingsOf, withRole } from "./choices";

const methods: [string, string][] = [
  ["blend", "Graph networks blended with trees"],
  ["gcn", "Graph networks alone"],
];

/** What training would make of a sheet, the ways to overrule that, and the start. */
export function Setup({ upload, onStart }: { upload: Upload; onStart: Started }): JSX.Element {
  const [choices, setChoices] = useState<Choices>(new Map());
  const choose: Choose = (column, choice) => setChoices((last) => chosen(last, column, choice));
  const settings = settingsOf(choices);
  const inspection = useQuery(
    [settings],
    (signal) => properties.upload("inspectTable", { settings }, upload, signal),
    {
      keep: true,
      constant: true,
    },
  );
  // A choice that is refused must stay in sight, to be taken back.
  const lastCard = useRef<PropertyCard>(undefined);
  const card = inspection.data?.card ?? lastCard.current;
  lastCard.current = card;

  const models = modelsIn(useDatasets().data);
  const linked = useRoute().parameters.model ?? "";
  const [typedName, setName] = useState<string>();
  // A model that exists gets a new version only when its name is typed.
  const model = (typedName ?? (models.includes(linked) ? "" : linked)).trim();
  const [method, setMethod] = useState("blend");
  const [seed, setSeed] = useState("0");
  const [retrainAfter, setRetrainAfter] = useState("500");
  const [promote, setPromote] = useState(true);
  const action = useAction();
  const start = async (): Promise<void> => {
    const all = { ...settings, method, seed: Number(seed), retrainAfter: Number(retrainAfter) };
    const { job } = await properties.upload(
      "trainPropertyModel",
      { model, settings: all, noPromote: !promote },
      upload,
    );
    setName(model);
    onStart(model, job);
  };

  const failure = <Failure error={inspection.error} retry={inspection.retry} />;
  if (!card) return inspection.error ? failure : <Loading>Reading the columns…</Loading>;
  const [group = ""] = withRole(choices, "COLUMN_ROLE_GROUP");
  const objection = inspection.data?.objection;
  const hasTarget = withRole(choices, "COLUMN_ROLE_TARGET").length > 0;
  return (
    <>
      <Panel title="Settings">
        <Form stacked onSubmit={() => action.run(start)}>
          <Targets card={card} choices={choices} choose={choose} />
          <div class="row">
            <TextField label="Model name" value={model} onChange={setName} suggestions={models} required />
            <SelectField
              label="Heats"
              value={group}
              options={[
                ["", "Same chemistry or heat number"],
                ...plainOptions(card.columns.map(({ name }) => name)),
              ]}
              onChange={(name) => (name ? choose(name, { role: "COLUMN_ROLE_GROUP" }) : choose(group))}
            />
            <SelectField label="Method" value={method} options={methods} onChange={setMethod} />
          </div>
          <details>
            <summary>More settings</summary>
            <div class="row">
              <TextField
                label="Random seed"
                type="number"
                step={1}
                value={seed}
                onChange={setSeed}
                required
              />
              <TextField
                label="Lab results that set off retraining (0: never)"
                type="number"
                step={1}
                value={retrainAfter}
                onChange={setRetrainAfter}
                required
              />
              <CheckField
                label="Make it live, unless it loses to the baseline"
                value={promote}
                onChange={setPromote}
              />
            </div>
          </details>
          {models.includes(model) && (
            <Notice>“{model}” exists, so this makes its next version, from this sheet alone.</Notice>
          )}
          {failure}
          {hasTarget && objection && !inspection.stale && <Objection text={objection} choose={choose} />}
          <div class="row centred">
            <button
              type="submit"
              class="primary"
              disabled={action.busy || inspection.stale || objection !== ""}
            >
              Start training
            </button>
            {action.busy && <Loading>Uploading…</Loading>}
            <span class="muted">
              {hasTarget ? "Check the inputs below first." : "Choose what to predict."}
            </span>
          </div>
          <Failure error={action.error} />
        </Form>
      </Panel>
      {hasTarget && <Cleaning card={card} stale={inspection.stale} />}
      <Columns
        card={card}
        role={(column) => <RoleField column={column} choice={choices.get(column.name)} choose={choose} />}
        meaning={(column) => (
          <MeaningField column={column} choice={choices.get(column.name)} choose={choose} />
        )}
      />
    </>
  );
}
