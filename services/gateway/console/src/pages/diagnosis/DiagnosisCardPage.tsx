import type { JSX } from "preact";
import type { ModelVersion } from "../../api/messages";
import { diagnoses } from "../../api/services";
import { Bar } from "../../components/Bar";
import { DataTable } from "../../components/DataTable";
import { ModelCard } from "../../components/ModelCard";
import { CardFrame } from "../../components/ModelFrame";
import { Panel } from "../../components/Panel";
import { TrainAgain } from "../../components/TrainAgain";
import { count, decimal, percent } from "../../format";
import type { DiagnosisCard } from "./messages";
import { diagnosisKind, useNamesOf } from "./models";
import { CaseColumns } from "./train/CaseColumns";

export function DiagnosisCardPage(): JSX.Element {
  return <CardFrame kind={diagnosisKind} names={useNamesOf(diagnosisKind)} Card={WholeCard} />;
}

function WholeCard({ version }: { version: ModelVersion }): JSX.Element {
  const card = version.card?.details as unknown as DiagnosisCard;
  return (
    <>
      <ModelCard version={version} />
      {card.heldOut.length > 0 && <HiddenSigns card={card} />}
      {card.missingSigns.length > 0 && <MissingSigns card={card} />}
      {card.columns.length > 0 && <CaseColumns card={card} />}
      {version.live && (
        <TrainAgain
          area="diagnosis"
          model={version.model}
          note="On its cases, the confirmed causes and its graph's latest revision."
          start={(model) => diagnoses.call("trainDiagnosisModel", { model })}
        />
      )}
    </>
  );
}

function HiddenSigns({ card }: { card: DiagnosisCard }): JSX.Element {
  return (
    <Panel
      title="With signs hidden"
      note="On cases that the scoring models had not seen, with signs hidden at random."
    >
      <DataTable
        label="Scores with signs hidden"
        rows={card.heldOut}
        columns={[
          { header: "Cause column", cell: (row) => row.column },
          { header: "Hidden", kind: "number", cell: (row) => percent(row.hidden) },
          { header: "Cases", kind: "number", cell: (row) => count(row.cases) },
          { header: "Ranked first", kind: "number", cell: (row) => <strong>{percent(row.top1)}</strong> },
          { header: "", kind: "bar", cell: (row) => <Bar value={row.top1 ?? 0} all={[1]} /> },
          { header: "In the first three", kind: "number", cell: (row) => percent(row.top3) },
          { header: "Log-loss", kind: "number", cell: (row) => decimal(row.logLoss) },
          { header: "Commonest cause", kind: "number", cell: (row) => percent(row.baselineTop1) },
        ]}
      />
    </Panel>
  );
}

function MissingSigns({ card }: { card: DiagnosisCard }): JSX.Element {
  const share = (value: number | undefined): JSX.Element => (
    <div class="share">
      <span>{percent(value)}</span>
      <Bar value={value ?? 0} all={[1]} />
    </div>
  );
  return (
    <Panel title="With signs missing" note="Each fault's own signs, with more and more of them taken away.">
      <DataTable
        label="Scores with signs missing"
        rows={card.missingSigns}
        columns={[
          { header: "Signs removed", kind: "number", cell: (row) => row.removed },
          { header: "Cases", kind: "number", cell: (row) => count(row.cases) },
          { header: "Ranked first", cell: (row) => share(row.top1) },
          { header: "In the first three", cell: (row) => share(row.top3) },
          { header: "First by rules that need all signs", cell: (row) => share(row.ruleTop1) },
        ]}
      />
      <p class="muted">
        The cases are made from the graph itself. They show how well its faults can be told apart, not whether
        it is right about the machine.
      </p>
    </Panel>
  );
}
