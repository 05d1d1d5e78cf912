import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { type Query, useQuery } from "../../api/hooks";
import { units } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Form, TextField } from "../../components/Fields";
import { Empty, Loaded } from "../../components/Notice";
import { counted } from "../../format";
import { amend, go, linkTo, useRoute } from "../../shell/route";
import type { UnitCount, UnitCounts, UnitSummary } from "./messages";

/** Times without an offset are stored as UTC, so in UTC they read as they were written. */
export const utc = (time: string | undefined): string => time?.slice(0, 16).replace("T", " ") ?? "";

/** For comparing names as the services do. */
export const squeezed = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export const kindsText = (kinds: UnitCount[]): string =>
  kinds.map(({ name, units: many }) => counted(many, name || "unit")).join(", ");

export const UnitLink = ({ id }: { id: string }): JSX.Element => (
  <a href={linkTo("units/unit", { id })}>{id}</a>
);

export const Simulated = ({ if: shown }: { if: boolean }): JSX.Element | null =>
  shown ? <span class="badge">simulated</span> : null;

/** A scanner types an id and presses Enter, so the field keeps the focus and is emptied for the next. */
export function FindUnit(): JSX.Element {
  const [typed, setTyped] = useState("");
  const open = (): void => {
    go("units/unit", { id: typed.trim() });
    setTyped("");
  };
  return (
    <search class="find-unit">
      <Form onSubmit={open}>
        <TextField
          label="Unit id"
          placeholder="Scan or type"
          value={typed}
          onChange={setTyped}
          required
          focused
        />
        <button type="submit" class="primary">
          Open
        </button>
      </Form>
    </search>
  );
}

interface TableProps {
  label: string;
  rows: UnitSummary[];
  withParents?: boolean;
}

export function UnitTable({ label, rows, withParents }: TableProps): JSX.Element {
  const parents = {
    header: "Made from",
    cell: (unit: UnitSummary) => unit.parents.map((id, index) => [index > 0 && ", ", <UnitLink id={id} />]),
  };
  return (
    <DataTable
      label={label}
      rows={rows}
      columns={[
        {
          header: "Unit",
          cell: ({ id, simulated }) => (
            <>
              <UnitLink id={id} /> <Simulated if={simulated} />
            </>
          ),
        },
        { header: "Kind", cell: ({ kind }) => kind },
        ...(withParents ? [parents] : []),
        { header: "Time, UTC", cell: ({ time }) => <span class="whole">{utc(time)}</span> },
        {
          header: "Defects",
          cell: ({ defects }) =>
            defects.length > 0 && <span class="attention-text">▲ {defects.join(", ")}</span>,
        },
      ]}
    />
  );
}

export const useUnitCounts = (): Query<UnitCounts> =>
  useQuery([], (signal) => units.call("countUnits", {}, signal));

export function NoUnits(): JSX.Element {
  return (
    <Empty title="No unit has been reported yet">
      <a href={linkTo("units/import")}>Import a file</a> of heats, slabs or coils, have the MES call{" "}
      <code>RecordUnits</code>, or run <code>tundish demo</code> for a simulated plant.
    </Empty>
  );
}

interface FrameProps {
  title: string;
  children: (counts: UnitCounts) => ComponentChildren;
}

/** A page about many units. */
export function UnitsFrame({ title, children }: FrameProps): JSX.Element {
  const counts = useUnitCounts();
  return (
    <>
      <div class="page-head">
        <h1>{title}</h1>
        <span class="muted">{kindsText(counts.data?.kinds ?? [])}</span>
      </div>
      <div class="stack">
        <Loaded query={counts}>
          {(all) =>
            all.kinds.length + all.equipment.length + all.defects.length > 0 ? children(all) : <NoUnits />
          }
        </Loaded>
      </div>
    </>
  );
}

export const countOptions = (counts: UnitCount[], none: string, chosen = ""): [string, string][] => [
  ["", none],
  ...[...new Set([...counts.map(({ name }) => name), chosen])]
    .filter(Boolean)
    .sort((one, other) => one.localeCompare(other, "en", { numeric: true }))
    .map((name): [string, string] => [name, name]),
];

/** The period in the page's link, and the fields that set it. */
export function usePeriod(): [{ startTime?: string; endTime?: string }, JSX.Element] {
  const { from = "", until = "" } = useRoute().parameters;
  // A year that is still being typed is no bound yet.
  const stamp = (text: string): string | undefined => (text > "1971" ? `${text}:00Z` : undefined);
  return [
    { startTime: stamp(from), endTime: stamp(until) },
    <>
      <TextField
        label="From, UTC"
        type="datetime-local"
        value={from}
        onChange={(text) => amend({ from: text })}
      />
      <TextField
        label="Until, UTC"
        type="datetime-local"
        value={until}
        onChange={(text) => amend({ until: text })}
      />
    </>,
  ];
}
