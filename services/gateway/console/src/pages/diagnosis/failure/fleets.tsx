import type { JSX } from "preact";
import { nullIfNotFound } from "../../../api/http";
import { allPages, failures } from "../../../api/services";
import { listModelNames } from "../../../components/ModelFrame";
import { linkTo } from "../../../shell/route";
import type { MachineRisk, Windows } from "../messages";
import { lengthText, Risk } from "./risks";

export interface Watched {
  model: string;
  risk: MachineRisk;
  windows?: Windows;
}

/** The machines of all failure models, least healthy first. */
export async function listFleets(signal: AbortSignal): Promise<Watched[]> {
  const models = await listModelNames("diagnosis", "FailureCard", signal);
  const fleets = await Promise.all(
    models.map((model) =>
      allPages(
        (paging) => failures.call("listMachines", { model, ...paging }, signal),
        ({ machines, within }) => machines.map((risk) => ({ model, risk, windows: within })),
      ).catch(nullIfNotFound),
    ),
  );
  return fleets
    .flatMap((fleet) => fleet ?? [])
    .sort((one, other) => (one.risk.health ?? 100) - (other.risk.health ?? 100));
}

/** The first window in which it more likely fails than not, or -1. */
export const alarmOf = ({ risk }: Watched): number =>
  risk.probabilities.findIndex((probability) => probability >= 0.5);

export function Health({ of }: { of: Watched }): JSX.Element {
  const { model, risk, windows } = of;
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
        </div>
      )}
    </>
  );
}
