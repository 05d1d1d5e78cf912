import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { AuditService } from "../../../generated/tundish/common/v1/audit_pb";
import { useQuery } from "../../api/hooks";
import { Service } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { SelectField, TextField } from "../../components/Fields";
import { Empty, Loaded } from "../../components/Notice";
import { Pager, usePaging } from "../../components/Pager";
import { when } from "../../format";
import { ServicePage } from "./ServicePage";

const spans: [string, string][] = [
  ["1", "A day"],
  ["7", "A week"],
  ["31", "A month"],
  ["3660", "Ten years"],
];

export const AuditPage = (): JSX.Element => (
  <ServicePage title="Audit trail">{(service) => <Filtered service={service} />}</ServicePage>
);

function Filtered({ service }: { service: string }): JSX.Element {
  const [days, setDays] = useState("1");
  const [caller, setCaller] = useState("");
  return (
    <section class="panel stack">
      <div class="row">
        <SelectField label="Back for" value={days} options={spans} onChange={setDays} />
        <TextField label="Caller" value={caller} onChange={setCaller} />
      </div>
      <Writes key={`${days} ${caller}`} service={service} days={Number(days)} caller={caller.trim()} />
    </section>
  );
}

function Writes({ service, days, caller }: { service: string; days: number; caller: string }): JSX.Element {
  const paging = usePaging();
  // Pages are counted from one start.
  const [startTime] = useState(new Date(Date.now() - days * 86_400_000).toISOString());
  const request = { startTime, caller, pageToken: paging.pageToken };
  const query = useQuery(
    [service, request],
    (signal) =>
      new Service<typeof AuditService.method>(service, "AuditService").call("listWrites", request, signal),
    { delay: 150 },
  );
  return (
    <Loaded query={query}>
      {({ writes, nextPageToken }) =>
        writes.length === 0 ? (
          <Empty title="No writes">Look further back, or choose another service or caller.</Empty>
        ) : (
          <>
            <DataTable
              label="Writes, oldest first"
              rows={writes}
              columns={[
                { header: "Time", cell: ({ time }) => when(time) },
                { header: "Caller", cell: (write) => write.caller },
                { header: "Method", cell: ({ method }) => method },
                { header: "Request id", cell: ({ requestId }) => <code>{requestId}</code> },
              ]}
            />
            <Pager paging={paging} next={nextPageToken} />
          </>
        )
      }
    </Loaded>
  );
}
