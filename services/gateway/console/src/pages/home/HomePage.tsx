import type { ComponentChildren, JSX } from "preact";
import { useContext } from "preact/hooks";
import { type Query, useQuery } from "../../api/hooks";
import { units } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Loaded } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { counted } from "../../format";
import { ServicesContext } from "../../shell/health";
import { linkTo } from "../../shell/route";
import { alarmOf, Health, listFleets } from "../diagnosis/failure/fleets";
import { review } from "../knowledge/services";
import { Verdict } from "../property/Verdict";
import { FindUnit, UnitLink, UnitTable, utc } from "../units/parts";
import { answersLookedAt, listCoilsAtRisk, listDrift } from "./concerns";
import { Start } from "./Start";

const shown = 6;

const useLive = <T,>(load: (signal: AbortSignal) => Promise<T>): Query<T> =>
  useQuery([], load, { poll: () => 15_000 });

interface Props<Row> {
  title: string;
  note?: string;
  query: Query<Row[]>;
  /** What no rows mean. */
  calm: string;
  children: (rows: Row[]) => ComponentChildren;
}

function Concern<Row>({ title, note, query, calm, children }: Props<Row>): JSX.Element {
  return (
    <Panel title={title} note={query.data?.length ? note : ""}>
      <Loaded query={query}>
        {(rows) => (rows.length > 0 ? children(rows) : <p class="muted">{calm}</p>)}
      </Loaded>
    </Panel>
  );
}

export function HomePage(): JSX.Element {
  return (
    <>
      <div class="page-head">
        <h1>What needs attention</h1>
        <FindUnit />
      </div>
      <div class="stack">
        <Start />
        <div class="halves close">
          <div class="stack">
            <CoilsAtRisk />
            <LatestDefects />
          </div>
          <div class="stack">
            <MachinesAtRisk />
            <DriftingModels />
            <Reviews />
            <Services />
          </div>
        </div>
      </div>
    </>
  );
}

function CoilsAtRisk(): JSX.Element {
  return (
    <Concern
      title="Units at risk"
      note={`May miss their grade, and have no lab result. Of the latest ${answersLookedAt} predictions.`}
      query={useLive(listCoilsAtRisk)}
      calm="No predicted coil is likely to miss its grade."
    >
      {(rows) => (
        <DataTable
          label="Units at risk"
          rows={rows}
          first={shown}
          columns={[
            { header: "Unit", cell: ({ id }) => <UnitLink id={id} /> },
            { header: "Verdict", cell: ({ verdict }) => <Verdict verdict={verdict} /> },
            {
              header: "Model",
              cell: ({ model }) => <a href={linkTo("property/lab", { model, view: "answers" })}>{model}</a>,
            },
            { header: "Predicted, UTC", cell: ({ time }) => <span class="whole">{utc(time)}</span> },
          ]}
        />
      )}
    </Concern>
  );
}

function LatestDefects(): JSX.Element {
  const query = useLive(
    async (signal) => (await units.call("listUnits", { defective: true, pageSize: shown }, signal)).units,
  );
  return (
    <Concern title="Latest defects" query={query} calm="No unit has a recorded defect.">
      {(rows) => <UnitTable label="Latest defects" rows={rows} />}
    </Concern>
  );
}

function MachinesAtRisk(): JSX.Element {
  const fleets = useLive(listFleets);
  const watched = fleets.data?.length ?? 0;
  const data = fleets.data?.filter((one) => one.risk.state === "failed" || alarmOf(one) >= 0);
  return (
    <Concern
      title="Machines at risk"
      note={`Of ${counted(watched, "machine")} that report.`}
      query={{ ...fleets, data }}
      calm={
        watched > 0
          ? `None of ${counted(watched, "machine")} is likely to fail soon.`
          : "No machine reports its readings."
      }
    >
      {(rows) => (
        <DataTable
          label="Machines at risk"
          rows={rows}
          first={shown}
          columns={[
            { header: "Machine", cell: ({ risk }) => risk.machine },
            { header: "Health", cell: (one) => <Health of={one} /> },
          ]}
        />
      )}
    </Concern>
  );
}

function DriftingModels(): JSX.Element {
  return (
    <Concern
      title="Drifting models"
      query={useLive(listDrift)}
      calm="No property model's inputs or errors have shifted."
    >
      {(rows) =>
        rows.map(({ model, findings }) => (
          <div>
            <a href={linkTo("property/lab", { model })}>{model}</a>
            {findings.map((finding) => (
              <div class="attention-text">▲ {finding}</div>
            ))}
          </div>
        ))
      }
    </Concern>
  );
}

function Reviews(): JSX.Element {
  const query = useLive(async (signal) => {
    const byGraph = new Map<string, number>();
    for (const { graph, waiting } of (await review.call("countReviewItems", {}, signal)).counts)
      byGraph.set(graph, (byGraph.get(graph) ?? 0) + waiting);
    return [...byGraph];
  });
  return (
    <Concern title="Reviews waiting" query={query} calm="Nothing waits for review.">
      {(rows) =>
        rows.map(([graph, waiting]) => (
          <a href={linkTo("review", { graph })}>
            {counted(waiting, "proposal")} for {graph}
          </a>
        ))
      }
    </Concern>
  );
}

function Services(): JSX.Element {
  const { up, down } = useContext(ServicesContext);
  return (
    <Panel title="Services">
      {down.length > 0 && <p class="attention-text">▲ Not answering: {down.join(", ")}</p>}
      {up.length > 0 && <p class="muted">Answering: {up.join(", ")}</p>}
    </Panel>
  );
}
