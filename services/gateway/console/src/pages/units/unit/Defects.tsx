import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../../api/hooks";
import type { Row } from "../../../api/messages";
import { unitCauses, units } from "../../../api/services";
import { Form, plainOptions, SelectField, TextField } from "../../../components/Fields";
import { Failure, Loaded, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { counted, when } from "../../../format";
import { useCanEdit } from "../../../shell/caller";

import { amend, linkTo, useRoute } from "../../../shell/route";
import { graphsThatKnow } from "../graphs";
import type { CauseRanking, FoundUnit, Unit } from "../messages";
import { useUnitCounts } from "../parts";
import { Causes } from "./Causes";
import { RecordedCauses } from "./RecordedCauses";

interface Ranked {
  graph: string;
  revision: number;
  values?: Row;
  ranking: CauseRanking;
}

/** By each graph that records causes of the defect; first the one that knows most about this unit. */
async function rank(unit: string, defect: string, signal: AbortSignal): Promise<Ranked[]> {
  const [{ values }, knowing] = await Promise.all([
    units.call("getUnit", { id: unit }, signal),
    graphsThatKnow(defect, signal),
  ]);
  const answers = await Promise.all(
    knowing.map(async ({ graph, revision }) => {
      const request = { graph, minRevision: revision, maxCauses: 1000, cases: [{ unit, defect, values }] };
      const { rankings } = await unitCauses.call("rankUnitCauses", request, signal);
      return rankings.filter(({ error }) => !error).map((ranking) => ({ graph, revision, values, ranking }));
    }),
  );
  const worth = ({ ranking }: Ranked): number =>
    (ranking.confirmation ? 1e9 : 0) + 1e4 * ranking.signsRead + ranking.confirmedCases;
  return answers.flat().sort((one, other) => worth(other) - worth(one));
}

export function Defects({ found: { unit, ancestors } }: { found: FoundUnit }): JSX.Element {
  const all = [unit, ...ancestors].flatMap((owner) => owner.defects.map((defect) => ({ owner, defect })));
  return (
    <Panel title="Defects" note={all.length === 0 && "None is recorded on it or on what it was made from."}>
      {all.map(({ owner, defect }) => (
        <Defect key={`${owner.id} ${defect}`} owner={owner} defect={defect} inherited={owner !== unit} />
      ))}
      {useCanEdit() && <AddDefect unit={unit} />}
    </Panel>
  );
}

function Defect({
  owner,
  defect,
  inherited,
}: {
  owner: Unit;
  defect: string;
  inherited: boolean;
}): JSX.Element {
  const { graph } = useRoute().parameters;
  const query = useQuery([], (signal) => rank(owner.id, defect, signal));
  const shown = query.data?.find((one) => one.graph === graph) ?? query.data?.[0];
  return (
    <div class="stack defect">
      <div class="panel-head">
        <h3 class="attention-text">▲ {defect}</h3>
        <span class="muted small">{inherited && `on its ${owner.kind || "ancestor"} ${owner.id}`}</span>
        <a class="small" href={linkTo("units/associations", { defect, graph: shown?.graph })}>
          Across all units
        </a>
      </div>
      <Loaded query={query}>
        {(answers) =>
          !shown ? (
            <p class="muted">
              No graph records a cause of it. <a href={linkTo("import")}>Import a sheet</a> of defects and
              causes.
            </p>
          ) : (
            <>
              <Causes ranking={shown.ranking} />
              <Confirmation key={shown.graph} unit={owner.id} ranked={shown} />
              <div class="row centred small">
                <span class="muted">
                  Inferred from {counted(shown.ranking.signsRead, "sign")} of the graph{" "}
                  <a href={linkTo("causes", { graph: shown.graph, defect })}>{shown.graph}</a> and{" "}
                  {counted(shown.ranking.confirmedCases, "confirmed case")}.
                </span>
                {answers.length > 1 && (
                  <SelectField
                    label="Graph"
                    hideLabel
                    value={shown.graph}
                    options={plainOptions(answers.map((one) => one.graph))}
                    onChange={(name) => amend({ graph: name })}
                  />
                )}
              </div>
            </>
          )
        }
      </Loaded>
      {!query.data && query.error?.status === "UNAVAILABLE" && <RecordedCauses defect={defect} />}
    </div>
  );
}

function Confirmation({ unit, ranked }: { unit: string; ranked: Ranked }): JSX.Element | null {
  const { graph, revision, values, ranking } = ranked;
  const { defect, causes, confirmation } = ranking;
  const [cause, setCause] = useState("");
  const action = useAction();
  const canEdit = useCanEdit();
  const confirm = (): Promise<unknown> =>
    unitCauses.call("confirmUnitCauses", {
      graph,
      minRevision: revision,
      cases: [{ unit, defect, cause, values }],
    });
  const withdraw = (): Promise<unknown> => unitCauses.call("withdrawUnitCause", { graph, unit, defect });
  return (
    <>
      {confirmation ? (
        <Notice tone="done">
          Confirmed by {confirmation.author}, {when(confirmation.time)}: <strong>{confirmation.cause}</strong>
          .{" "}
          {canEdit && (
            <button type="button" class="link" onClick={() => action.run(withdraw)}>
              Withdraw
            </button>
          )}
        </Notice>
      ) : (
        canEdit && (
          <Form onSubmit={() => action.run(confirm)}>
            <SelectField
              label="Cause found"
              value={cause}
              required
              options={[
                ["", "Choose one"],
                ...causes.map(({ name, label }): [string, string] => [name, label || name]),
              ]}
              onChange={setCause}
            />
            <button type="submit" disabled={action.busy}>
              Confirm
            </button>
          </Form>
        )
      )}
      <Failure error={action.error} />
    </>
  );
}

function AddDefect({ unit }: { unit: Unit }): JSX.Element {
  const [typed, setTyped] = useState("");
  const known = useUnitCounts().data?.defects ?? [];
  const action = useAction();
  const { id, simulated } = unit;
  const add = async (): Promise<void> => {
    await units.call("recordUnits", { units: [{ id, simulated, defects: [typed] }] });
    setTyped("");
  };
  const remove = async (defect: string): Promise<void> => {
    // As it is now, since the MES may have added to it.
    const { unit: now = unit } = await units.call("getUnit", { id });
    await units.call("recordUnits", {
      replace: true,
      units: [{ ...now, defects: now.defects.filter((one) => one !== defect) }],
    });
  };
  return (
    <details>
      <summary>Record or correct a defect</summary>
      <div class="stack">
        <Form onSubmit={() => action.run(add)}>
          <TextField
            label="Defect found"
            value={typed}
            onChange={setTyped}
            suggestions={known.map(({ name }) => name)}
            required
          />
          <button type="submit" disabled={action.busy}>
            Record
          </button>
          {unit.defects.map((defect) => (
            <button type="button" disabled={action.busy} onClick={() => action.run(() => remove(defect))}>
              Remove “{defect}”
            </button>
          ))}
        </Form>
        <Failure error={action.error} />
      </div>
    </details>
  );
}
