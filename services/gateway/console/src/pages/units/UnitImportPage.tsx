import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/hooks";
import type { Upload } from "../../api/http";
import { units } from "../../api/services";
import { DataTable, Figures, SkippedRows } from "../../components/DataTable";
import { SelectField, TextField } from "../../components/Fields";
import { FilePicker, usePickedFile } from "../../components/FilePicker";
import { Failure, Loaded, Loading, Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { counted, withControls } from "../../format";
import { ReaderNotice, useCanEdit } from "../../shell/caller";
import { linkTo } from "../../shell/route";
import type { Unit, UnitColumnRole, UnitImport } from "./messages";
import { UnitLink, utc } from "./parts";

const roleNames = {
  UNIT_COLUMN_ROLE_ID: "the unit's id",
  UNIT_COLUMN_ROLE_HEAT: "heat",
  UNIT_COLUMN_ROLE_SLAB: "slab or billet",
  UNIT_COLUMN_ROLE_COIL: "coil or plate",
  UNIT_COLUMN_ROLE_KIND: "the unit's kind",
  UNIT_COLUMN_ROLE_PARENT: "made from",
  UNIT_COLUMN_ROLE_TIME: "time",
  UNIT_COLUMN_ROLE_END_TIME: "end time",
  UNIT_COLUMN_ROLE_EQUIPMENT: "machine",
  UNIT_COLUMN_ROLE_DEFECT: "defect",
  UNIT_COLUMN_ROLE_READING: "reading",
  UNIT_COLUMN_ROLE_ATTRIBUTE: "attribute",
  UNIT_COLUMN_ROLE_SIMULATED: "simulated or not",
  UNIT_COLUMN_ROLE_IGNORED: "left out",
} satisfies Partial<Record<UnitColumnRole, string>>;

export function UnitImportPage(): JSX.Element {
  const file = usePickedFile();
  return (
    <>
      <div class="page-head">
        <h1>Import units</h1>
      </div>
      <div class="stack">
        <ReaderNotice doing="Importing" />
        {useCanEdit() && (
          <Panel
            title="File"
            note="A row for each heat, slab or coil, or for each of them at each machine. Importing it again adds nothing."
          >
            <FilePicker label="Sheet of units" picked={file} />
          </Panel>
        )}
        {file.readable && <Reading key={file.version} upload={file.readable} />}
      </div>
    </>
  );
}

function Reading({ upload }: { upload: Upload }): JSX.Element {
  const [roles, setRoles] = useState<Record<string, UnitColumnRole>>({});
  const [kind, setKind] = useState("");
  const [done, setDone] = useState<UnitImport>();
  const action = useAction();
  const request = { roles, kind: kind.trim() };
  const check = useQuery(
    [request],
    (signal) => units.upload("importUnits", { ...request, checkOnly: true }, upload, signal),
    { keep: true, constant: true, delay: 200 },
  );
  if (done) return <Imported report={done} />;
  const store = async (): Promise<void> => setDone(await units.upload("importUnits", request, upload));
  return (
    <Loaded query={check}>
      {({ columns, objection, examples, rowsRead, skippedRows, skippedRowCount }) => {
        const has = (role: UnitColumnRole): boolean => columns.some((column) => column.role === role);
        return (
          <Panel
            title="How it is read"
            note="Nothing is stored yet. Times without an offset are taken as UTC."
          >
            <fieldset class="roles">
              <legend>Role of each column</legend>
              {columns.map(({ name, role }) => (
                <SelectField
                  label={name}
                  value={roles[name] ?? role}
                  options={Object.entries(roleNames)}
                  onChange={(chosen) => setRoles({ ...roles, [name]: chosen })}
                />
              ))}
            </fieldset>
            {objection ? (
              <Notice tone="attention">{withControls(objection)}</Notice>
            ) : (
              <Examples rows={examples} />
            )}
            <SkippedRows rows={skippedRows} total={skippedRowCount} inPart />
            <div class="row">
              {has("UNIT_COLUMN_ROLE_ID") && !has("UNIT_COLUMN_ROLE_KIND") && (
                <TextField
                  label="Kind of these units"
                  value={kind}
                  onChange={setKind}
                  suggestions={["heat", "slab", "coil"]}
                />
              )}
              <button
                type="button"
                class="primary"
                disabled={action.busy || check.stale || Boolean(objection)}
                onClick={() => action.run(store)}
              >
                Import {counted(rowsRead, "row")}
              </button>
              {action.busy && <Loading>Importing…</Loading>}
            </div>
            <Failure error={action.error} />
          </Panel>
        );
      }}
    </Loaded>
  );
}

function Examples({ rows }: { rows: Unit[] }): JSX.Element {
  return (
    <DataTable
      label="The first rows as units"
      rows={rows}
      columns={[
        { header: "Unit", cell: ({ id }) => id },
        { header: "Kind", cell: ({ kind }) => kind },
        { header: "Made from", cell: ({ parents }) => parents.join(", ") },
        { header: "Time", cell: ({ time, visits }) => utc(time ?? visits[0]?.time) },
        { header: "Machines", cell: ({ visits }) => visits.map(({ equipment }) => equipment).join(", ") },
        { header: "Defects", cell: ({ defects }) => defects.join(", ") },
        { header: "Readings", kind: "number", cell: ({ readings }) => Object.keys(readings).length },
      ]}
    />
  );
}

function Imported({ report }: { report: UnitImport }): JSX.Element {
  const { created = 0, updated = 0, unchanged = 0 } = report.changes ?? {};
  const first = report.examples[0]?.id;
  return (
    <Panel title="Imported">
      <Figures
        items={[
          ["rows read", report.rowsRead],
          ["new units", created],
          ["updated", updated],
          ["unchanged", unchanged],
        ]}
      />
      <SkippedRows rows={report.skippedRows} total={report.skippedRowCount} inPart />
      <p>
        {first && (
          <>
            Open <UnitLink id={first} />, or see
          </>
        )}{" "}
        <a href={linkTo("units/associations")}>what goes with a defect</a>.
      </p>
    </Panel>
  );
}
