import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import type { ModelVersion } from "../../../api/messages";
import { failures } from "../../../api/services";
import { Empty, Loaded } from "../../../components/Notice";
import { Pager, usePaging } from "../../../components/Pager";
import { Panel } from "../../../components/Panel";
import { counted } from "../../../format";
import { linkTo, useRoute } from "../../../shell/route";
import { failureCardOf, failureKind, ModelPage } from "../models";
import { MachineView } from "./MachineView";
import { RiskTable, useWindows } from "./risks";

export function FleetPage(): JSX.Element {
  const { machine } = useRoute().parameters;
  return (
    <ModelPage title={machine ?? "Fleet"} kind={failureKind}>
      {(live) =>
        machine ? <MachineView key={machine} live={live} machine={machine} /> : <Fleet live={live} />
      }
    </ModelPage>
  );
}

function Fleet({ live }: { live: ModelVersion }): JSX.Element {
  const { model } = live;
  const { settings, timeUnit } = failureCardOf(live);
  const [within, windowsField] = useWindows();
  const paging = usePaging();
  const { pageToken } = paging;
  const query = useQuery(
    [within, pageToken],
    (signal) => failures.call("listMachines", { model, within, pageToken }, signal),
    {
      keep: true,
      poll: () => 10_000,
    },
  );
  const unit = timeUnit ? "" : ` Times are as “${settings?.time}” counts them.`;
  return (
    <Loaded query={query}>
      {({ machines, total, nextPageToken, within: windows }) =>
        total === 0 ? (
          <Empty title="No machine has reported yet">
            <a href={linkTo("failure/readings", { model })}>Send a file of readings</a>, or have the MES call{" "}
            <code>ReportReadings</code>.
          </Empty>
        ) : (
          <Panel
            title="Machines"
            note={`${counted(total, "machine")}, least healthy first, each from its last reading.${unit}`}
            controls={<div class="inline">{windowsField}</div>}
            stale={query.stale}
          >
            <RiskTable model={model} machines={machines} windows={windows} />
            <Pager paging={paging} next={nextPageToken} />
          </Panel>
        )
      }
    </Loaded>
  );
}
