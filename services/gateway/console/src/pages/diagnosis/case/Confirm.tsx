import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../../../api/hooks";
import { ApiError } from "../../../api/http";
import type { RowToSend } from "../../../api/messages";
import { datasetsOf, diagnoses } from "../../../api/services";
import { Form, plainOptions, SelectField, TextField } from "../../../components/Fields";
import { Failure, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { useCanEdit } from "../../../shell/caller";
import type { Cause } from "../messages";

interface Props {
  model: string;
  equipment: string;
  record: RowToSend;
  causes: Cause[];
  likeliest?: Cause;
}

/** Logs the case under an id, with the cause that was found. */
export function Confirm({ model, equipment, record, causes, likeliest }: Props): JSX.Element | null {
  const [typedId, setId] = useState("");
  const [chosen, choose] = useState<string>();
  const [done, setDone] = useState<{ id: string; cause: string }>();
  const action = useAction();
  if (!useCanEdit()) return null;
  const cause = causes.find(({ name }) => name === chosen) ?? likeliest;
  const confirm = async (): Promise<void> => {
    const id = typedId.trim();
    if (!cause) return;
    const [answer] = (await diagnoses.call("diagnose", { model, equipment, cases: [{ ...record, id }] }))
      .diagnoses;
    if (answer?.error) throw new ApiError("INVALID_ARGUMENT", answer.error);
    const columns = [
      { name: "id", texts: [id] },
      { name: cause.column, texts: [cause.value] },
    ];
    const { skippedRows } = await datasetsOf("diagnosis").call("recordOutcomes", {
      model,
      table: { columns, totalRows: 1 },
    });
    if (skippedRows[0]) throw new ApiError("INVALID_ARGUMENT", skippedRows[0].reason);
    setDone({ id, cause: cause.name });
    setId("");
  };
  const withdraw = async (id: string): Promise<void> => {
    await datasetsOf("diagnosis").call("withdrawOutcomes", { model, ids: [id] });
    setDone(undefined);
  };
  return (
    <Panel title="Confirm the cause" note="Once it has been found. The next training learns from it.">
      <Form onSubmit={() => action.run(confirm)}>
        <SelectField
          label="Cause found"
          value={cause?.name ?? ""}
          options={plainOptions(causes.map(({ name }) => name))}
          onChange={choose}
        />
        <TextField label="Case id or work order" value={typedId} onChange={setId} required />
        <button type="submit" disabled={action.busy}>
          Confirm
        </button>
      </Form>
      <Failure error={action.error} />
      {done && (
        <Notice tone="done">
          Case {done.id} is recorded as “{done.cause}”.{" "}
          <button type="button" class="link" onClick={() => action.run(() => withdraw(done.id))}>
            Withdraw
          </button>
        </Notice>
      )}
    </Panel>
  );
}
