import type { JSX } from "preact";
import type { Job, ModelVersion } from "../../api/messages";
import { Bar } from "../../components/Bar";
import { type Column, DataTable } from "../../components/DataTable";
import { ModelCard } from "../../components/ModelCard";
import { Panel } from "../../components/Panel";
import { count, counted, decimal } from "../../format";
import { linkTo } from "../../shell/route";
import type { RuleSetCard } from "./messages";

interface Props<Round> {
  rounds: Round[];
  more?: Column<Round>[];
}

function Rounds<Round extends { number?: number; mrr?: number }>({
  rounds,
  more = [],
}: Props<Round>): JSX.Element {
  return (
    <DataTable
      label="Rounds"
      rows={rounds}
      columns={[
        { header: "Round", kind: "number", cell: ({ number }) => number },
        ...more,
        { header: "MRR", kind: "number", cell: ({ mrr }) => decimal(mrr) },
        {
          header: "Of the chains alone on validation facts, from 0 to 1",
          cell: ({ mrr = 0 }) => <Bar value={mrr} all={[1]} />,
        },
      ]}
    />
  );
}

/** Until the job has a card, which says more. */
export function RoundsSoFar({ job }: { job: Job }): JSX.Element | null {
  const points = job.progress?.lossCurve ?? [];
  if (job.result || points.length === 0) return null;
  return (
    <Rounds rounds={points.map(({ epoch, validationScore }) => ({ number: epoch, mrr: validationScore }))} />
  );
}

export function RuleCard({ version }: { version: ModelVersion }): JSX.Element {
  const card = version.card?.details as unknown as RuleSetCard;
  const { rounds, chainRules, entityRules } = card;
  return (
    <>
      <Panel
        title="Rounds"
        note={`${counted(chainRules, "chain rule")}, and ${count(entityRules)} with an entity`}
        controls={
          <a href={linkTo("rules", { graph: version.model, version: String(version.version) })}>
            Read the rules
          </a>
        }
      >
        <Rounds
          rounds={rounds}
          more={[
            { header: "New chains", kind: "number", cell: ({ tried = 0 }) => count(tried) },
            { header: "Kept", kind: "number", cell: ({ kept = 0 }) => count(kept) },
            { header: "Graphs in the pool", kind: "number", cell: ({ contributors }) => contributors || "–" },
          ]}
        />
      </Panel>
      <ModelCard version={version} />
    </>
  );
}
