import type { JSX } from "preact";
import { Bar } from "../../../components/Bar";
import { DataTable } from "../../../components/DataTable";
import { Notice } from "../../../components/Notice";
import { chance, decimal } from "../../../format";
import type { Catalogue, Diagnosis, RankedCause } from "../messages";
import type { Observe } from "./SignControls";

const tones: Record<string, "attention" | "done"> = {
  FINDING_FAULT: "attention",
  FINDING_NO_KNOWN_FAULT: "attention",
  FINDING_HEALTHY: "done",
};

interface Props {
  answer: Diagnosis;
  shown?: RankedCause;
  onShow: (cause: string | undefined) => void;
}

export function Ranking({ answer, shown, onShow }: Props): JSX.Element {
  if (answer.error) return <Notice tone="error">{answer.error}</Notice>;
  return (
    <>
      <Notice tone={tones[answer.finding]}>
        <strong>{answer.summary}</strong>
        {answer.notes.map((note) => (
          <div class="small">{note}</div>
        ))}
      </Notice>
      <DataTable
        label="Likely causes"
        rows={answer.causes}
        first={5}
        marked={(row) => row === shown}
        columns={[
          {
            header: "Cause",
            cell: ({ cause, recorded }) => (
              <>
                <button type="button" class="link start" onClick={() => onShow(cause?.name)}>
                  {cause?.name}
                </button>{" "}
                {recorded && <span class="badge strong">recorded</span>}
              </>
            ),
          },
          { header: "Probability", kind: "number", cell: ({ probability }) => chance(probability) },
          { header: "", kind: "bar", cell: ({ probability }) => <Bar value={probability ?? 0} all={[1]} /> },
        ]}
      />
    </>
  );
}

interface ChecksProps {
  answer: Diagnosis;
  catalogue: Catalogue;
  observe: Observe;
}

export function NextChecks({ answer, catalogue, observe }: ChecksProps): JSX.Element | null {
  if (answer.nextChecks.length === 0) return null;
  const isTick = (sign: string): boolean =>
    catalogue.signs.find(({ name }) => name === sign)?.kind === "SIGN_KIND_TICK";
  return (
    <DataTable
      label="Check next"
      rows={answer.nextChecks.slice(0, 3)}
      columns={[
        { header: "Check next", cell: ({ sign, point }) => (point ? `${sign} (read ${point})` : sign) },
        { header: "Would tell", kind: "number", cell: ({ bits }) => `${decimal(bits, 2)} bits` },
        {
          header: "Result",
          kind: "actions",
          cell: ({ sign }) =>
            isTick(sign) &&
            ["present", "absent"].map((state) => (
              <button
                type="button"
                class="link"
                aria-label={`${sign} is ${state}`}
                onClick={() => observe(sign, state)}
              >
                {state}
              </button>
            )),
        },
      ]}
    />
  );
}
