import type { JSX } from "preact";
import type { Predictions } from "../../api/messages";
import { links } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { Notice } from "../../components/Notice";
import { chance, nameOf } from "../../format";
import { Reasons } from "./Reasons";
import { questionText, TripleQuestion } from "./TripleQuestion";

export function Predict({ graph }: { graph: string }): JSX.Element {
  return (
    <TripleQuestion
      graph={graph}
      hint="Leave one of the three empty, and the live model ranks what could stand there."
      ask={(request, file, signal) =>
        file
          ? links.upload("predictLinks", request, file, signal)
          : links.call("predictLinks", request, signal)
      }
    >
      {(answer) => <Candidates answer={answer} />}
    </TripleQuestion>
  );
}

function Candidates({ answer }: { answer: Predictions }): JSX.Element {
  const rows = answer.predictions.flatMap(({ row, query, candidates, error }) => {
    const asked = questionText(query);
    if (candidates.length === 0)
      return [{ row, asked, rank: 0, text: `✕ ${error || "No candidate"}`, score: "", reasons: [] }];
    return candidates.map((candidate, index) => ({
      row,
      asked,
      rank: index + 1,
      text: nameOf(candidate),
      score: chance(candidate.score),
      reasons: candidate.reasons,
    }));
  });
  return (
    <section class="panel stack">
      <div class="panel-head">
        <h2>
          Candidates <span class="badge inferred">inferred</span>
        </h2>
        <span class="muted">
          Model version {answer.modelVersion}. Answers that revision {answer.graphRevision} records are left
          out. A probability is that of being the missing answer, if one is missing.
        </span>
      </div>
      {answer.predictions
        .filter(({ note }) => note)
        .slice(0, 10)
        .map(({ note }) => (
          <Notice tone="attention">{note}</Notice>
        ))}
      <DataTable
        label="Candidates"
        rows={rows}
        columns={[
          { header: "Row", kind: "number", cell: ({ row, rank }) => rank <= 1 && row },
          { header: "Query", cell: ({ asked, rank }) => rank <= 1 && asked },
          { header: "Rank", kind: "number", cell: ({ rank }) => rank || "" },
          {
            header: "Candidate",
            cell: ({ text, rank }) => <span class={rank ? "" : "error-text"}>{text}</span>,
          },
          { header: "Probability", kind: "number", cell: ({ score }) => score },
          { header: "Why", cell: ({ reasons }) => <Reasons reasons={reasons} /> },
        ]}
      />
    </section>
  );
}
