import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { rules } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { SelectField } from "../../components/Fields";
import { Empty, Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { Picture } from "../../components/Picture";
import { count, counted, decimal, nameOf, percent } from "../../format";
import { go } from "../../shell/route";
import { ProposeButton } from "../knowledge/Propose";
import type { ProposedFact } from "../knowledge/services";
import { questionText, TripleQuestion } from "../train/TripleQuestion";
import type { ProvedAnswer, RulePredictions } from "./messages";
import { drawProof, ProofFacts } from "./proofs";

export function Ask({ graph }: { graph: string }): JSX.Element {
  return (
    <TripleQuestion
      graph={graph}
      hint="Leave the head or the tail empty, and the live rules rank what could stand there, with their proofs."
      ask={(request, file, signal) =>
        file
          ? rules.upload("predictByRules", request, file, signal)
          : rules.call("predictByRules", { ...request, proofs: 3 }, signal)
      }
    >
      {(answer) => <Answers graph={graph} answer={answer} />}
    </TripleQuestion>
  );
}

function Answers({ graph, answer }: { graph: string; answer: RulePredictions }): JSX.Element {
  const { predictions, modelVersion, graphRevision } = answer;
  const [index, setIndex] = useState("0");
  const [chosen, setChosen] = useState<string>();
  const { answers = [], query, error } = predictions[Number(index)] ?? {};
  const open = answers.find(({ entity }) => entity?.name === chosen) ?? answers[0];
  const failed = predictions.filter((prediction) => prediction.error).length;
  return (
    <>
      {predictions.length > 1 && (
        <div class="row">
          <SelectField
            label={`${counted(predictions.length, "row")}${failed > 0 ? `, of which ✕ marks ${count(failed)} without an answer` : ""}`}
            value={index}
            options={predictions.map((each, at) => [
              String(at),
              `${each.error && "✕ "}Row ${each.row}: ${questionText(each.query)}`,
            ])}
            onChange={(at) => {
              setIndex(at);
              setChosen(undefined);
            }}
          />
        </div>
      )}
      {error ? (
        <Notice tone="error">{error}</Notice>
      ) : !open ? (
        <Empty title="No answer">The graph already records all that could stand there.</Empty>
      ) : (
        <div class="proved">
          <Panel title={questionText(query)} note={<span class="badge inferred">inferred</span>}>
            <DataTable
              label="Answers"
              rows={answers}
              marked={(row) => row === open}
              columns={[
                { header: "Rank", kind: "number", cell: (row) => answers.indexOf(row) + 1 },
                {
                  header: "Answer",
                  cell: (row) => (
                    <button
                      type="button"
                      class="link"
                      aria-pressed={row === open}
                      onClick={() => setChosen(row.entity?.name)}
                    >
                      {nameOf(row.entity)}
                    </button>
                  ),
                },
                { header: "Score", kind: "number", cell: ({ score }) => decimal(score, 2) },
                { header: "Rules", kind: "number", cell: ({ ruleCount = 0 }) => count(ruleCount) },
              ]}
            />
            <p class="muted">
              Rules of version {modelVersion}. Answers that revision {graphRevision} records are left out. A
              score is not a probability.
            </p>
            <ProposeButton
              graph={graph}
              facts={suggestionsOf(answers)}
              label="Send all proved answers to review"
            />
          </Panel>
          <Proofs graph={graph} answer={open} />
        </div>
      )}
    </>
  );
}

/** A score of the rules is no probability, so the best rule's confidence stands in. */
const suggestionsOf = (answers: ProvedAnswer[]): ProposedFact[] =>
  answers.flatMap(({ proofs }) =>
    proofs.slice(0, 1).map(({ conclusion, confidence, sentence, facts }) => ({
      triple: { head: conclusion?.head?.name, relation: conclusion?.relation, tail: conclusion?.tail?.name },
      origin: "ORIGIN_RULES",
      score: confidence,
      why: `${sentence} Here: ${facts.map((fact) => `${nameOf(fact.head)} -[${fact.relation}]-> ${nameOf(fact.tail)}`).join("; ")}`,
    })),
  );

function Proofs({ graph, answer }: { graph: string; answer: ProvedAnswer }): JSX.Element {
  const { entity, proofs, ruleCount = 0 } = answer;
  if (proofs.length === 0) {
    return (
      <Panel title={`No proof of ${nameOf(entity)}`}>
        <Notice>No rule reaches it. It is ranked only by how often it answers this relation.</Notice>
      </Panel>
    );
  }
  return (
    <Panel
      title={`Proofs of ${nameOf(entity)}`}
      note={
        ruleCount > proofs.length && `The most confident ${proofs.length} of ${counted(ruleCount, "rule")}`
      }
    >
      <div class="legend">
        <span class="key-recorded">recorded fact</span>
        <span class="key-inferred">inferred fact</span>
      </div>
      <ProposeButton graph={graph} facts={suggestionsOf([answer])} />
      {proofs.map((proof) => (
        <div class="halves close proof-row">
          <div class="stack">
            <p>
              <strong>{proof.sentence}</strong>{" "}
              <span class="muted whole">Confidence {percent(proof.confidence)}</span>
            </p>
            <ProofFacts graph={graph} proof={proof} inferred />
          </div>
          <Picture
            label="The proof's facts as a path"
            drawing={drawProof(proof)}
            onTap={(name) => go("explore", { graph, entity: name })}
          />
        </div>
      ))}
    </Panel>
  );
}
