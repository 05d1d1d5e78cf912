import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/hooks";
import { units } from "../../api/services";
import { Form, SelectField, TextField } from "../../components/Fields";
import { Empty, Failure, Loaded, Notice } from "../../components/Notice";
import { Pager, usePaging } from "../../components/Pager";
import { Panel } from "../../components/Panel";
import { counted } from "../../format";
import { amend, useRoute } from "../../shell/route";
import type { UnitCounts } from "./messages";
import { countOptions, kindsText, UnitsFrame, UnitTable, usePeriod } from "./parts";

export function TracePage(): JSX.Element {
  const { id } = useRoute().parameters;
  return <UnitsFrame title="Trace">{(counts) => <Question key={id} counts={counts} />}</UnitsFrame>;
}

function Question({ counts }: { counts: UnitCounts }): JSX.Element {
  const { id = "", equipment = "", kind = "" } = useRoute().parameters;
  const [typed, setTyped] = useState(id);
  const [period, periodFields] = usePeriod();
  const request = equipment ? { equipment, kind, ...period } : { id, kind };
  return (
    <>
      <Panel title="Start from" note="A heat or another unit, or a machine in a period.">
        <div class="row spread">
          <Form onSubmit={() => amend({ id: typed.trim(), equipment: "", from: "", until: "" })}>
            <TextField label="Unit id" value={typed} onChange={setTyped} required />
            <button type="submit">Trace</button>
          </Form>
          <div class="row">
            <SelectField
              label="Or a machine"
              value={equipment}
              options={countOptions(counts.equipment, "Choose one", equipment)}
              onChange={(name) => amend({ equipment: name, id: "" })}
            />
            {equipment && periodFields}
          </div>
          <SelectField
            label="List"
            value={kind}
            options={countOptions(counts.kinds, "All kinds", kind)}
            onChange={(name) => amend({ kind: name })}
          />
        </div>
      </Panel>
      {id || equipment ? (
        <Traced key={JSON.stringify(request)} request={request} />
      ) : (
        <Empty title="Which coils did it reach?">
          Give a heat, or a machine and its shift. The trace lists every unit that it touched, and all that
          was made from those.
        </Empty>
      )}
    </>
  );
}

function Traced({ request }: { request: { id?: string; equipment?: string } }): JSX.Element {
  const paging = usePaging();
  const { pageToken } = paging;
  const query = useQuery(
    [pageToken],
    (signal) => units.call("traceUnits", { ...request, pageToken }, signal),
    {
      keep: true,
    },
  );
  const action = useAction();
  const download = (): Promise<void> =>
    units.download("traceUnits", { ...request, asTable: true }, "trace.csv");
  return (
    <Loaded query={query}>
      {({ units: rows, kinds, untimedVisits, nextPageToken }) => (
        <Panel
          title="Traced units"
          note={kindsText(kinds) || "None was there in that period."}
          stale={query.stale}
          controls={
            rows.length > 0 && (
              <button type="button" disabled={action.busy} onClick={() => action.run(download)}>
                Download CSV
              </button>
            )
          }
        >
          <Failure error={action.error} />
          {untimedVisits > 0 && (
            <Notice tone="attention">
              Not traced, for lack of a time: {counted(untimedVisits, "visit")} to this machine. Clear the
              period to take them in.
            </Notice>
          )}
          {rows.length > 0 && <UnitTable label="Traced units" rows={rows} withParents />}
          <Pager paging={paging} next={nextPageToken} />
        </Panel>
      )}
    </Loaded>
  );
}
