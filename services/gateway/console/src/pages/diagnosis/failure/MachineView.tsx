import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../../../api/hooks";
import type { ModelVersion } from "../../../api/messages";
import { failures } from "../../../api/services";
import { Dialog } from "../../../components/Dialog";
import { TextField } from "../../../components/Fields";
import { Loaded } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { counted, signed } from "../../../format";
import { useCanEdit } from "../../../shell/caller";
import { go, linkTo } from "../../../shell/route";
import type { MachineTrend } from "../messages";
import { failureCardOf } from "../models";
import { lengthText, RiskTable, useWindows } from "./risks";
import { TrendPlot } from "./TrendPlot";

export function MachineView({ live, machine }: { live: ModelVersion; machine: string }): JSX.Element {
  const { model } = live;
  const [within, windowsField] = useWindows();
  const query = useQuery(
    [within],
    (signal) => failures.call("getMachineTrend", { model, machine, within }, signal),
    {
      keep: true,
      poll: () => 30_000,
    },
  );
  const clock = failureCardOf(live).settings?.time ?? "";
  return (
    <>
      <div class="row spread">
        <a href={linkTo("failure/fleet", { model })}>‹ All machines</a>
        <a href={linkTo("units/trace", { equipment: machine })}>Units that passed it</a>
      </div>
      <Loaded query={query}>
        {(trend) =>
          trend.machine && (
            <>
              <Panel
                title="As it stands"
                note={`${counted(trend.machine.readings, "reading")} in this life.`}
                controls={<div class="inline">{windowsField}</div>}
                stale={query.stale}
              >
                <RiskTable model={model} machines={[trend.machine]} windows={trend.within} />
                <Actions model={model} machine={machine} clock={clock} />
              </Panel>
              {trend.points.length > 0 && <Trends trend={trend} clock={clock} />}
            </>
          )
        }
      </Loaded>
    </>
  );
}

function Trends({
  trend: { points, sensors, within },
  clock,
}: {
  trend: MachineTrend;
  clock: string;
}): JSX.Element {
  const dated = Boolean(within?.unit);
  const x = {
    clock,
    dated,
    times: points.map(({ time }) => (dated ? Date.parse(time) / 1000 : Number(time))),
  };
  const [all, showAll] = useState(false);
  const shown = all ? sensors : sensors.slice(0, 8);
  return (
    <>
      <Panel title="Trend">
        <div class="plots">
          <TrendPlot
            title="Health, of 100"
            {...x}
            tall
            lines={[{ values: points.map(({ health }) => health) }]}
          />
          <TrendPlot
            title="Probability of failure, %"
            {...x}
            tall
            lines={(within?.lengths ?? []).map((length, index) => ({
              name: `within ${lengthText(length, within)}`,
              values: points.map(({ probabilities }) => 100 * (probabilities[index] ?? Number.NaN)),
            }))}
          />
        </div>
      </Panel>
      <Panel title="Sensors" note="Readings and their smoothed level, furthest from healthy machines first.">
        <div class="plots sensors">
          {shown.map(({ name, departure, readings, levels }) => (
            <TrendPlot
              key={name}
              title={name}
              remark={
                departure === undefined
                  ? "no recent reading"
                  : `${signed(departure, 2)} standard deviations from healthy`
              }
              {...x}
              dots={readings}
              lines={[{ values: levels }]}
            />
          ))}
        </div>
        {shown.length < sensors.length && (
          <button type="button" class="link" onClick={() => showAll(true)}>
            Show all {sensors.length} sensors
          </button>
        )}
      </Panel>
    </>
  );
}

function Actions({
  model,
  machine,
  clock,
}: {
  model: string;
  machine: string;
  clock: string;
}): JSX.Element | null {
  const [asking, ask] = useState<"repair" | "forget">();
  const [time, setTime] = useState("");
  if (!useCanEdit()) return null;
  const close = (): void => ask(undefined);
  const forget = async (): Promise<void> => {
    await failures.call("forgetMachine", { model, machine });
    go("failure/fleet", { model });
  };
  return (
    <div class="row">
      <button type="button" onClick={() => ask("repair")}>
        Record a repair
      </button>
      <button type="button" onClick={() => ask("forget")}>
        Forget this machine
      </button>
      {asking === "repair" && (
        <Dialog
          title={`Record a repair of ${machine}`}
          verb="Record"
          work={() => failures.call("recordRepair", { model, machine, time })}
          onClose={close}
        >
          <p>It starts afresh, and its readings from before the repair are removed.</p>
          <TextField
            label={`When, as “${clock}” gives times`}
            placeholder="after its latest reading"
            value={time}
            onChange={setTime}
          />
        </Dialog>
      )}
      {asking === "forget" && (
        <Dialog title={`Forget ${machine}`} verb="Forget" work={forget} onClose={close}>
          <p>Its state and readings are removed. If it reports again, it counts as new.</p>
        </Dialog>
      )}
    </div>
  );
}
