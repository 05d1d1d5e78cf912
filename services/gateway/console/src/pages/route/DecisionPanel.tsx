import type { JSX } from "preact";
import { type Column, DataTable } from "../../components/DataTable";
import { Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { chance, figure, signed } from "../../format";
import { type Decision, type RouteCard, titleOf } from "./models";
import { Tree } from "./Tree";

type Option = Decision["options"][number];

interface Props {
  card: RouteCard;
  decision: Decision;
  stale: boolean;
}

export function DecisionPanel({ card, decision, stale }: Props): JSX.Element | null {
  const fork = card.forks[decision.forkIndex];
  if (!fork) return null;
  const { options, gain, assumed } = decision;
  const advised = ({ route }: Option): boolean => route === decision.route;
  const name: Column<Option> = {
    header: "Route",
    cell: (option) => (
      <>
        {advised(option) ? <strong>✓ {option.route}</strong> : option.route}
        {option.objection && <div class="muted small">Not offered: {option.objection}</div>}
      </>
    ),
  };
  return (
    <Panel
      title={titleOf(fork)}
      note={gain !== undefined && `Expected gain in ${card.outcome}: ${signed(gain, 2)}`}
      stale={stale}
    >
      {gain === undefined ? (
        <Notice tone="attention">{decision.why}</Notice>
      ) : (
        <p class="rule">{decision.why.replaceAll(" and ", "\nand ")}</p>
      )}
      {assumed.length > 0 && (
        <p class="muted small">Typical values stand in for {assumed.join(", ")}. Ask again once known.</p>
      )}
      <DataTable
        label={`Routes ${fork.place}`}
        rows={options}
        marked={advised}
        columns={[
          name,
          { header: `Expected ${card.outcome}`, kind: "number", cell: ({ expected }) => figure(expected, 3) },
          { header: "Reject risk", kind: "number", cell: ({ rejectRisk }) => chance(rejectRisk) },
          { header: "Operators' choice", kind: "number", cell: (option) => chance(option.chance) },
        ]}
      />
      <details>
        <summary>Probabilities of the classes of {card.outcome}</summary>
        <DataTable
          label={`Classes ${fork.place}`}
          rows={options}
          marked={advised}
          columns={[
            name,
            ...card.classes.map(
              (header, index): Column<Option> => ({
                header,
                kind: "number",
                cell: ({ classProbabilities }) => chance(classProbabilities[index]),
              }),
            ),
          ]}
        />
      </details>
      {decision.leaf !== undefined && (
        <details>
          <summary>Its place in the tree</summary>
          <Tree fork={fork} leaf={decision.leaf} />
        </details>
      )}
    </Panel>
  );
}
