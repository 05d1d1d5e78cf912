import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import { type Column, DataTable } from "../../../components/DataTable";
import { Failure } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { linkTo } from "../../../shell/route";
import { Health, listFleets } from "../../diagnosis/failure/fleets";
import type { FoundUnit, Unit } from "../messages";
import { squeezed, utc } from "../parts";

type Visit = Unit["visits"][number];

const hour = 3_600_000;

/** Its ancestors' and its own, in the order of production. */
export const visitsOf = ({ unit, ancestors }: FoundUnit): Visit[] =>
  [unit, ...ancestors].reverse().flatMap(({ visits, time }) => visits.map((visit) => ({ time, ...visit })));

/** The eight hours around a visit. */
function shiftLink({ equipment, time }: Visit): string {
  const shifted = (hours: number): string | undefined =>
    time && new Date(Date.parse(time) + hours * hour).toISOString().slice(0, 16);
  return linkTo("units/trace", { equipment, from: shifted(-4), until: shifted(4) });
}

export function Machines({ found }: { found: FoundUnit }): JSX.Element {
  const visits = visitsOf(found);
  const fleets = useQuery([visits.length > 0], async (signal) =>
    visits.length > 0 ? listFleets(signal) : [],
  );
  const watched = new Map(fleets.data?.map((one) => [squeezed(one.risk.machine), one]));
  const columns: Column<Visit>[] = [
    { header: "Machine", cell: ({ equipment }) => equipment },
    {
      header: "Time, UTC",
      cell: (visit) => (
        <a href={shiftLink(visit)} class="whole">
          {utc(visit.time) || "not known"}
        </a>
      ),
    },
    {
      header: "Health today",
      cell: ({ equipment }) => {
        const machine = watched.get(squeezed(equipment));
        if (machine) return <Health of={machine} />;
        return (
          <span class="muted">{fleets.data ? "not watched" : fleets.error ? "not known now" : "…"}</span>
        );
      },
    },
  ];
  return (
    <Panel
      title="Machines"
      note={visits.length === 0 ? "None has been reported." : "A time leads to the units of that shift."}
    >
      {visits.length > 0 && <DataTable label="Machines" rows={visits} columns={columns} />}
      <Failure error={fleets.error} retry={fleets.retry} />
    </Panel>
  );
}
