import type { JSX } from "preact";
import { DataTable } from "../../../components/DataTable";
import type { ReviewState, Sentence } from "../services";

const stateNames: Record<ReviewState, string> = {
  REVIEW_STATE_UNSPECIFIED: "",
  REVIEW_STATE_WAITING: "waiting",
  REVIEW_STATE_ACCEPTED: "recorded",
  REVIEW_STATE_REJECTED: "rejected",
};

/** Its text, with the outermost entities marked. */
function Marked({ sentence }: { sentence: Sentence }): JSX.Element {
  const points = [...sentence.text];
  const parts: (JSX.Element | string)[] = [];
  let done = 0;
  for (const { start, end, entity, type, known } of sentence.mentions) {
    if (start < done) continue;
    parts.push(
      points.slice(done, start).join(""),
      <mark class={known ? "" : "new"} title={[entity, type, known ? "" : "new"].filter(Boolean).join(", ")}>
        {points.slice(start, end).join("")}
      </mark>,
    );
    done = end;
  }
  return (
    <>
      {parts}
      {points.slice(done).join("")}
    </>
  );
}

export function Sentences({ sentences, marked }: { sentences: Sentence[]; marked?: number }): JSX.Element {
  const inTable = sentences.some(({ row }) => row > 0);
  return (
    <>
      <DataTable
        label="Sentences"
        rows={sentences}
        marked={({ number }) => number === marked}
        columns={[
          { header: inTable ? "Row" : "Sentence", kind: "number", cell: ({ number, row }) => row || number },
          { header: "Text", cell: (sentence) => <Marked sentence={sentence} /> },
          {
            header: "Findings",
            cell: ({ findings }) =>
              findings.map(({ triple, denied, state }) => (
                <div>
                  {triple?.head} <em>{triple?.relation}</em> {triple?.tail}{" "}
                  {(denied || stateNames[state]) && (
                    <span class="badge">{denied ? "denied" : stateNames[state]}</span>
                  )}
                </div>
              )),
          },
        ]}
      />
      <p class="muted small">
        <mark>Known names</mark> are underlined, and <mark class="new">new ones</mark> with dashes. What a
        sentence denies is not proposed.
      </p>
    </>
  );
}
