import type { JSX } from "preact";
import { nullIfNotFound } from "../../../api/http";
import { allPages, failures, modelsOf } from "../../../api/services";
import { listModelNames } from "../../../components/ModelFrame";
import { linkTo } from "../../../shell/route";
import type { MachineRisk, Windows } from "../messages";
import { failureCardOf } from "../models";
import { lengthText, Risk } from "./risks";

interface Watched {
  model: string;
  risk: MachineRisk;
  windows?: Windows;
  /** The column of times, which stands for the unit of windows that have none. */
  clock: string;
}

/** The machines of all failure models, least healthy first. */
export async function listFleets(signal: AbortSignal): Promise<Watched[]> {
  const models = await listModelNames("diagnosis", "FailureCard", signal);
  const fleetOf = async (model: string): Promise<Watched[]> => {
    const { version } = await modelsOf("diagnosis").call("getModelVersion", { model }, signal);
    const clock = (version && failureCardOf(version).settings?.time) ?? "";
    return allPages(
      (paging) => failures.call("listMachines", { model, ...paging }, signal),
      ({ machines, within }) => machines.map((risk) => ({ model, risk, windows: within, clock })),
    );
  };
  const fleets = await Promise.all(models.map((model) => fleetOf(model).catch(nullIfNotFound)));
  return fleets
    .flatMap((fleet) => fleet ?? [])
    .sort((one, other) => (one.risk.health ?? 100) - (other.risk.health ?? 100));
}

/** The first window in which it more likely fails than not, or -1. */
export const alarmOf = ({ risk }: Watched): number =>
  risk.probabilities.findIndex((probability) => probability >= 0.5);

export function Health({ of }: { of: Watched }): JSX.Element {
  const { model, risk, windows, clock } = of;
  const window = alarmOf(of) < 0 ? risk.probabilities.length - 1 : alarmOf(of);
  return (
    <>
      <a href={linkTo("failure/fleet", { model, machine: risk.machine })}>
        {risk.state === "running" && risk.health !== undefined
          ? `${Math.round(risk.health)} of 100`
          : risk.state}
      </a>
      {window >= 0 && (
        <div class="small">
          <Risk probability={risk.probabilities[window]} /> to fail within{" "}
          {lengthText(windows?.lengths[window], windows)}
          {!windows?.unit && ` (${clock})`}
        </div>
      )}
    </>
  );
}
