import type { JSX } from "preact";
import type { PropertyPrediction, Row, SimilarCoil } from "../../../api/messages";
import { Bar } from "../../../components/Bar";
import { DataTable } from "../../../components/DataTable";
import { plainOptions, SelectField } from "../../../components/Fields";
import { Panel } from "../../../components/Panel";
import { counted, decimal, figure } from "../../../format";
import { amend, useRoute } from "../../../shell/route";
import type { Live } from "../ModelPage";
import type { Coil } from "./coil";

const listed = 8;

export function Contributions({
  properties,
  coil,
  stale,
}: {
  properties: PropertyPrediction[];
  coil: Coil;
  stale: boolean;
}): JSX.Element | null {
  const wanted = useRoute().parameters.target;
  const property = properties.find(({ target }) => target === wanted) ?? properties[0];
  if (!property) return null;
  const rest = property.contributions.slice(listed);
  const rows = property.contributions
    .slice(0, listed)
    .map(({ input, amount }) => ({ input, amount, value: coil.get(input) || "not known" }));
  if (rest.length > 0) {
    rows.push({
      input: counted(rest.length, "other"),
      amount: rest.reduce((sum, { amount }) => sum + amount, 0),
      value: "",
    });
  }
  const all = rows.map(({ amount }) => amount);
  const digits = Math.max(...all.map(Math.abs)) < 10 ? 2 : 1;
  return (
    <Panel
      title="Why"
      stale={stale}
      note={`From ${figure(property.baseValue)} for a typical coil to ${figure(property.value)}.`}
      controls={
        properties.length > 1 && (
          <SelectField
            label="Target"
            hideLabel
            value={property.target}
            options={plainOptions(properties.map(({ target }) => target))}
            onChange={(target) => amend({ target })}
          />
        )
      }
    >
      <DataTable
        label="Contributions"
        rows={rows}
        columns={[
          { header: "Input", cell: ({ input }) => input },
          { header: "Value", kind: "number", cell: ({ value }) => value },
          {
            header: "Adds",
            kind: "number",
            cell: ({ amount }) => `${amount < 0 ? "−" : "+"}${decimal(Math.abs(amount), digits)}`,
          },
          { header: "", kind: "bar", cell: ({ amount }) => <Bar value={amount} all={all} /> },
        ]}
      />
    </Panel>
  );
}

interface SimilarProps {
  live: Live;
  similar: SimilarCoil[];
  stale: boolean;
  onChoose: (coil: Row) => void;
}

export function Similar({ live, similar, stale, onChoose }: SimilarProps): JSX.Element {
  const grade = live.card.columns.find(({ role }) => role === "COLUMN_ROLE_GRADE")?.name ?? "";
  return (
    <Panel
      title="Similar past coils"
      stale={stale}
      note="With their lab results. Choose one to start from it."
    >
      <DataTable
        label="Similar past coils"
        rows={similar}
        columns={[
          {
            header: "Coil",
            cell: ({ coil }) =>
              coil && (
                <>
                  <button type="button" class="link" onClick={() => onChoose(coil)}>
                    {coil.id}
                  </button>{" "}
                  <span class="muted small whole">{coil.texts[grade]}</span>
                </>
              ),
          },
          { header: "Distance", kind: "number", cell: ({ distance }) => decimal(distance, 2) },
          ...live.targets.map((target) => ({
            header: target,
            kind: "number" as const,
            cell: ({ coil }: SimilarCoil) => figure(coil?.numbers[target]),
          })),
        ]}
      />
    </Panel>
  );
}
