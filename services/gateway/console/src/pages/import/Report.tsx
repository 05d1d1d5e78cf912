import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ImportReport, RelationRole } from "../../api/messages";
import { DataTable, Figures, SkippedRows } from "../../components/DataTable";
import { Notice } from "../../components/Notice";
import { RelationTable } from "../../components/RelationTable";
import { withControls } from "../../format";
import { linkTo } from "../../shell/route";

interface Props {
  graph: string;
  report: ImportReport;
  /** Whether it was only a check. */
  dry: boolean;
  onRole?: (relation: string, role: RelationRole) => void;
}

export function Report({ graph, report, dry, onRole }: Props): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    heading.current?.scrollIntoView({ block: "center" });
  }, [dry]);
  const figures: [string, number][] = [
    ["Rows read", report.rowsRead],
    ["New facts", report.newFacts],
    ["New sources", report.newSources],
    ["New entities", report.newEntities],
    ["Entities described", report.describedEntities],
    ["Rows left out", report.skippedRowCount],
  ];
  return (
    <section class="panel stack" aria-label="Report">
      <h2 ref={heading}>{dry ? "What an import would do" : "Import report"}</h2>
      {dry ? (
        <Notice>Nothing has been imported yet. Read as {report.readAs}.</Notice>
      ) : (
        <Notice tone="done">
          {report.changed
            ? `Imported into ${graph} as revision ${report.revision}.`
            : `${graph} already held everything in this file.`}{" "}
          Read as {report.readAs}. Next: <a href={linkTo("causes", { graph })}>find root causes</a>,{" "}
          <a href={linkTo("explore", { graph })}>explore the graph</a> or{" "}
          <a href={linkTo("train", { graph })}>train a model</a>.
        </Notice>
      )}
      {report.notes.map((note) => (
        <Notice tone="attention">{withControls(note)}</Notice>
      ))}
      <Figures items={figures} />
      <SkippedRows rows={report.skippedRows} total={report.skippedRowCount} />
      {report.sample.length > 0 && (
        <div class="halves">
          <section>
            <h3>Relations</h3>
            <RelationTable relations={report.relations} onRole={onRole} />
          </section>
          <section>
            <h3>The first facts, as they were read</h3>
            <DataTable
              label="First facts"
              rows={report.sample}
              columns={[
                { header: "Head", cell: ({ head }) => head },
                { header: "Relation", cell: ({ relation }) => relation },
                { header: "Tail", cell: ({ tail }) => tail },
              ]}
            />
          </section>
        </div>
      )}
    </section>
  );
}
