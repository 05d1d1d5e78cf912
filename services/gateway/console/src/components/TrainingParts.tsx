import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Query, useAction } from "../api/hooks";
import type { Job, ModelVersion } from "../api/messages";
import { withControls } from "../format";
import { linkTo } from "../shell/route";
import { toggled } from "./Choices";
import { Form, SelectField, TextField } from "./Fields";
import { JobPanel } from "./JobPanel";
import { ModelCard } from "./ModelCard";
import { Failure, Loading, Notice } from "./Notice";
import { Panel } from "./Panel";
import type { Started } from "./TrainingFrame";

// What the forms that train a model on a table share.

interface StartProps {
  /** The models that there are. */
  names: Query<string[]>;
  /** What the service makes of the table, if there is one. */
  inspection?: Query<{ objection: string } | undefined>;
  /** What the user has yet to do, if anything. */
  lacking?: string;
  start: (model: string) => Promise<{ job?: Job }>;
  onStart: Started;
  children?: ComponentChildren;
}

export function StartForm({ names, inspection, lacking, start, onStart, children }: StartProps): JSX.Element {
  const models = names.data ?? [];
  const [name, setName] = useState("");
  const model = name.trim();
  const action = useAction();
  const objection = lacking || inspection?.stale ? "" : inspection?.data?.objection;
  const blocked = Boolean(lacking || objection || inspection?.stale || inspection?.error);
  return (
    <Panel title="Settings">
      <Form stacked onSubmit={() => action.run(async () => onStart(model, (await start(model)).job))}>
        {children}
        {!lacking && <Failure error={inspection?.error} retry={inspection?.retry} />}
        {objection && <Notice tone="attention">Training cannot start: {withControls(objection)}</Notice>}
        {models.includes(model) && <Notice>“{model}” exists, so this makes its next version.</Notice>}
        <div class="row">
          <TextField label="Model name" value={name} onChange={setName} suggestions={models} required />
          <button type="submit" class="primary" disabled={action.busy || blocked}>
            Start training
          </button>
          {action.busy && <Loading>Uploading…</Loading>}
          <span class="muted">{lacking}</span>
        </div>
        <Failure error={action.error} />
      </Form>
    </Panel>
  );
}

export interface Overrides {
  ignore: string[];
  confirm: string[];
}

interface OverrideProps {
  column: string;
  value: Overrides;
  onChange: (value: Overrides) => void;
}

/** Overrules whether a column is an input. */
export function OverrideField({ column, value: { ignore, confirm }, onChange }: OverrideProps): JSX.Element {
  return (
    <SelectField<string>
      label={`Use of ${column}`}
      hideLabel
      value={ignore.includes(column) ? "ignore" : confirm.includes(column) ? "confirm" : ""}
      options={[
        ["", "as found"],
        ["ignore", "left out"],
        ["confirm", "confirm as an input"],
      ]}
      onChange={(choice) =>
        onChange({
          ignore: toggled(ignore, column, choice === "ignore"),
          confirm: toggled(confirm, column, choice === "confirm"),
        })
      }
    />
  );
}

/** The last card that came. A choice that is refused must stay in sight, to be taken back. */
export function useLastCard<Card>(card: Card | undefined): Card | undefined {
  const last = useRef(card);
  last.current = card ?? last.current;
  return last.current;
}

interface JobProps {
  process: string;
  model: string;
  jobKind: string;
  /** Pages to go on to, with their texts. */
  next: [string, string][];
}

export function TrainingJob({ process, model, jobKind, next }: JobProps): JSX.Element {
  return (
    <JobPanel<ModelVersion> process={process} subject={model} kind={jobKind} empty={null}>
      {(version) => (
        <>
          <nav class="chips start" aria-label="Next steps">
            {next.map(([page, text]) => (
              <a href={linkTo(page, { model })}>{text}</a>
            ))}
          </nav>
          <ModelCard version={version} />
        </>
      )}
    </JobPanel>
  );
}
