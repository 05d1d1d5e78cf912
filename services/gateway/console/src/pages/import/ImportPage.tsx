import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/hooks";
import type { ImportReport, RelationRole } from "../../api/messages";
import { allPages, graphs } from "../../api/services";
import { CheckField, Form, plainOptions, SelectField, TextField } from "../../components/Fields";
import { FilePicker, type PickedFile, usePickedFile } from "../../components/FilePicker";
import { Empty, Failure, Loading, Notice } from "../../components/Notice";
import { ReaderNotice, useCanEdit } from "../../shell/caller";
import { useGraphs } from "../../shell/GraphPage";
import { useRoute } from "../../shell/route";
import { mapping as mappings } from "../knowledge/services";
import { defaultReading, linksProposedIn, type Reading, ReadingFields, requestFor } from "./Reading";
import { ReplacesField } from "./ReplacesField";
import { Report } from "./Report";

export function ImportPage(): JSX.Element {
  const picked = usePickedFile();
  const [graph, setGraph] = useState(useRoute().parameters.graph ?? "");
  return (
    <div class="stack">
      <div class="page-head">
        <h1>Import</h1>
      </div>
      <ReaderNotice doing="Importing" />
      <section class="panel">
        <FilePicker label="File" picked={picked} />
      </section>
      {picked.readable && <Import key={picked.version} picked={picked} graph={graph} onGraph={setGraph} />}
      {!picked.upload && (
        <Empty title="Three kinds of file can be imported">
          <dl class="details">
            <dt>Facts</dt>
            <dd>A row for each, such as “worn rolls, causes, bulging”, with or without a header.</dd>
            <dt>A sheet</dt>
            <dd>
              An FMEA, a defect log or work orders. You say which columns are linked, and can save that as a
              mapping.
            </dd>
            <dt>Entities</dt>
            <dd>A name in each row, with its label, type, aliases and other attributes.</dd>
          </dl>
        </Empty>
      )}
    </div>
  );
}

interface Props {
  picked: PickedFile;
  graph: string;
  onGraph: (name: string) => void;
}

function Import({ picked, graph, onGraph }: Props): JSX.Element {
  const names = useGraphs().data?.map(({ name }) => name);
  const [reading, setReading] = useState(defaultReading);
  const [replaces, setReplaces] = useState({ graph, revision: 0 });
  const [roles, setRoles] = useState(new Map<string, RelationRole>());
  const [outcome, setOutcome] = useState<{ settings: string; dry: boolean; report: ImportReport }>();
  const saved = useQuery([], (signal) =>
    allPages(
      (paging) => mappings.call("listMappings", paging, signal),
      (page) => page.mappings.map(({ name }) => name),
    ),
  ).data;
  const [mapping, setMapping] = useState("");
  const [append, setAppend] = useState(false);
  const [saveAs, setSaveAs] = useState("");
  const action = useAction();
  const blocked = !useCanEdit() || action.busy;

  const replacesRevision = replaces.graph === graph ? replaces.revision : 0;
  const request = {
    graph: graph.trim(),
    replacesRevision,
    ...(mapping ? { mapping, append } : requestFor(reading)),
  };
  const settings = JSON.stringify(request);
  const send = (dry: boolean, chosen = roles): void =>
    action.run(async () => {
      if (!picked.readable) return;
      const whole = { ...request, roles: Object.fromEntries(chosen), validateOnly: dry };
      const name = dry || mapping || reading.layout !== "LAYOUT_LINKS" ? "" : saveAs.trim();
      if (name) {
        const { links, rules } = reading;
        await mappings.call("saveMapping", { mapping: { name, links, rules, roles: whole.roles } });
      }
      // Through the mapping, so that the file's next version updates this one.
      const sent = name ? { ...whole, links: [], rules: [], mapping: name } : whole;
      setOutcome({ settings, dry, report: await graphs.upload("importTable", sent, picked.readable) });
    });
  const columns = picked.preview.data?.columns ?? [];
  const proposed = linksProposedIn(action.error, columns);
  const changeReading = (next: Reading): void => {
    setReading(next);
    setRoles(new Map());
    action.clear();
  };
  const setRole = (relation: string, role: RelationRole): void => {
    const chosen = new Map(roles).set(relation, role);
    setRoles(chosen);
    send(true, chosen);
  };

  return (
    <>
      <section class="panel">
        <Form stacked onSubmit={() => send(false)}>
          <div class="row">
            <TextField
              label="Into graph"
              placeholder="A new or existing name"
              value={graph}
              onChange={onGraph}
              suggestions={names}
              required
            />
            {names?.includes(request.graph) && (
              <ReplacesField
                graph={request.graph}
                value={replacesRevision}
                onChange={(revision) => setReplaces({ graph, revision })}
              />
            )}
            {saved && saved.length > 0 && (
              <SelectField
                label="Saved mapping"
                value={mapping}
                options={[["", "None"], ...plainOptions(saved)]}
                onChange={setMapping}
              />
            )}
          </div>
          {mapping ? (
            <CheckField
              label="Append: the file continues an earlier one of its name, and does not update it"
              value={append}
              onChange={setAppend}
            />
          ) : (
            <ReadingFields columns={columns} value={reading} onChange={changeReading} />
          )}
          {!mapping && reading.layout === "LAYOUT_LINKS" && (
            <div class="row">
              <TextField
                label="Save as a mapping, for the next file"
                placeholder="A name"
                value={saveAs}
                onChange={setSaveAs}
              />
            </div>
          )}
          {proposed.length === 0 ? (
            <Failure error={action.error} />
          ) : (
            <Notice tone="attention">
              <p>
                This looks like a sheet, so its columns need linking:{" "}
                {proposed
                  .map((link) => `${link.headColumn} → ${link.relation} → ${link.tailColumn}`)
                  .join("; ")}
                . If it is not one, say what its rows hold.
              </p>
              <button
                type="button"
                class="link"
                onClick={() => changeReading({ ...reading, layout: "LAYOUT_LINKS", links: proposed })}
              >
                Use these links
              </button>
            </Notice>
          )}
          <div class="row centred">
            <button
              type="button"
              disabled={blocked}
              onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && send(true)}
            >
              Check without importing
            </button>
            <button type="submit" class="primary" disabled={blocked}>
              Import
            </button>
            {action.busy && <Loading>Reading the file…</Loading>}
          </div>
        </Form>
      </section>
      {outcome?.settings === settings && !action.error && (
        <Report
          graph={request.graph}
          report={outcome.report}
          dry={outcome.dry}
          onRole={outcome.dry && !action.busy ? setRole : undefined}
        />
      )}
    </>
  );
}
