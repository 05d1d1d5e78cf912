import type { JSX } from "preact";
import type { ModelVersion } from "../../api/messages";
import { Bar } from "../../components/Bar";
import { DataTable } from "../../components/DataTable";
import { ModelCard } from "../../components/ModelCard";
import { Panel } from "../../components/Panel";
import { Scatter } from "../../components/Scatter";
import { count, decimal, percent } from "../../format";
import type { LinkModelCard } from "./messages";

const diagonal = { through: [0, 1].map((end) => ({ x: end, y: end })), dashed: true };

export function LinkCard({ version }: { version: ModelVersion }): JSX.Element {
  const card = version.card?.details as unknown as LinkModelCard;
  const { reliability, members } = card;
  const points = reliability.map(({ probability = 0, observed = 0 }) => ({ x: probability, y: observed }));
  return (
    <>
      <ModelCard version={version} />
      <Panel
        title="Can its probabilities be trusted?"
        note="The first ten answers to each held-out query. In a small graph, every fact is held out in turn."
      >
        <div class="halves">
          <Scatter
            title="Reliability"
            x="Probability given"
            y="Share that was right"
            points={points}
            lines={[diagonal, { through: points }]}
            scale="same"
          >
            On the dashed line, the probabilities hold.
          </Scatter>
          <div class="stack">
            <DataTable
              label="Reliability"
              rows={reliability}
              columns={[
                { header: "Probability given", kind: "number", cell: (bin) => percent(bin.probability) },
                { header: "Right", kind: "number", cell: (bin) => percent(bin.observed) },
                { header: "Answers", kind: "number", cell: (bin) => count(bin.answers) },
              ]}
            />
            {members.length > 0 && (
              <DataTable
                label="Members"
                rows={members}
                columns={[
                  { header: "Member", cell: ({ name }) => name },
                  { header: "MRR", kind: "number", cell: ({ mrr }) => decimal(mrr) },
                  {
                    header: "From 0 to 1",
                    kind: "bar",
                    cell: ({ mrr = 0 }) => <Bar value={mrr} all={[1]} />,
                  },
                ]}
              />
            )}
          </div>
        </div>
      </Panel>
    </>
  );
}
