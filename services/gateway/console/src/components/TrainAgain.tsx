import type { JSX } from "preact";
import { useAction } from "../api/hooks";
import type { Job } from "../api/messages";
import { useCanEdit } from "../shell/caller";
import { go } from "../shell/route";
import { Failure } from "./Notice";
import { Panel } from "./Panel";

interface Props {
  area: string;
  model: string;
  note: string;
  start: (model: string) => Promise<{ job?: Job }>;
}

export function TrainAgain({ area, model, note, start }: Props): JSX.Element | null {
  const action = useAction();
  if (!useCanEdit()) return null;
  const train = async (): Promise<void> =>
    go(`${area}/train`, { model, job: (await start(model)).job?.name });
  return (
    <Panel title="Train again" note={note}>
      <button type="button" disabled={action.busy} onClick={() => action.run(train)}>
        Start training
      </button>
      <Failure error={action.error} />
    </Panel>
  );
}
