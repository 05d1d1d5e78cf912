import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import { choicesIn } from "../../../api/http";
import { units } from "../../../api/services";
import { Empty, Loaded } from "../../../components/Notice";
import { Pager, usePaging } from "../../../components/Pager";
import { Panel } from "../../../components/Panel";
import { linkTo, useRoute } from "../../../shell/route";
import type { FoundUnit } from "../messages";
import { FindUnit, NoUnits, Simulated, UnitLink, UnitTable, utc } from "../parts";
import { Defects } from "./Defects";
import { Genealogy } from "./Genealogy";
import { Machines } from "./Machines";
import { Properties } from "./Properties";
import { Readings } from "./Readings";
import { Route } from "./Route";

/** Each panel asks its own service, so one that is down leaves the others as they are. */
export function OneUnitPage(): JSX.Element {
  const { id = "" } = useRoute().parameters;
  const query = useQuery([id], async (signal) =>
    id ? ((await units.call("getUnit", { id }, signal)) as FoundUnit) : null,
  );
  const found = query.data;
  const grade = Object.entries(found?.values?.texts ?? {}).find(([name]) => /grade/i.test(name))?.[1];
  const made = found?.unit.time ?? found?.unit.visits.find(({ time }) => time)?.time;
  return (
    <>
      <div class="page-head unit-head">
        <h1>{found?.unit.id ?? (id || "One unit")}</h1>
        <span class="muted">
          {[found?.unit.kind, grade, made && `${utc(made)} UTC`].filter(Boolean).join(" · ")}{" "}
          <Simulated if={Boolean(found?.unit.simulated)} />
        </span>
        <FindUnit key={id} />
      </div>
      <div key={id} class="stack">
        {!id ? (
          <Latest />
        ) : query.error?.status === "NOT_FOUND" ? (
          <Empty title={`There is no unit “${id}”`}>
            Check the id, or <a href={linkTo("units/import")}>import a file</a> that has it.
            <div class="chips">
              {choicesIn(query.error).map((other) => (
                <UnitLink id={other} />
              ))}
            </div>
          </Empty>
        ) : (
          <Loaded query={query}>{(unit) => unit && <Panels found={unit} />}</Loaded>
        )}
      </div>
    </>
  );
}

function Panels({ found }: { found: FoundUnit }): JSX.Element {
  return (
    <>
      <Genealogy found={found} />
      <div class="halves close unit-panels">
        <div class="stack">
          <Properties found={found} />
          <Route found={found} />
          <Readings found={found} />
        </div>
        <div class="stack">
          <Defects found={found} />
          <Machines found={found} />
        </div>
      </div>
    </>
  );
}

function Latest(): JSX.Element {
  const paging = usePaging();
  const request = { pageSize: 25, pageToken: paging.pageToken };
  const query = useQuery([request], (signal) => units.call("listUnits", request, signal), { keep: true });
  return (
    <Loaded query={query}>
      {({ units: rows, nextPageToken }) =>
        rows.length === 0 ? (
          <NoUnits />
        ) : (
          <Panel title="Latest units" stale={query.stale}>
            <UnitTable label="Latest units" rows={rows} withParents />
            <Pager paging={paging} next={nextPageToken} />
          </Panel>
        )
      }
    </Loaded>
  );
}
