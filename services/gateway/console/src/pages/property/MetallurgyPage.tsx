import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import type { Metallurgy } from "../../api/messages";
import { properties } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { NumberField, numberIn } from "../../components/Fields";
import { Loaded, Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { decimal } from "../../format";
import { amend, useRoute } from "../../shell/route";

const elements = ["C", "Mn", "Si", "Cr", "Ni", "Mo", "Cu", "V", "B"];
const needed = ["C", "Mn"];

export function MetallurgyPage(): JSX.Element {
  const { parameters } = useRoute();
  const numbers = Object.fromEntries(
    elements.flatMap((name) => (parameters[name] ? [[name, Number(parameters[name])]] : [])),
  );
  const temperatureC = numberIn(parameters.temperature);
  const complete = needed.every((name) => name in numbers);
  const query = useQuery(
    [numbers, temperatureC],
    async (signal) =>
      complete
        ? (await properties.call("computeMetallurgy", { steels: [{ numbers }], temperatureC }, signal))
            .steels[0]
        : undefined,
    { keep: true, delay: 150 },
  );
  const field = (name: string, label: string, placeholder: string): JSX.Element => (
    <NumberField
      label={label}
      value={parameters[name] ?? ""}
      placeholder={placeholder}
      onChange={(text) => amend({ [name]: text })}
    />
  );
  return (
    <>
      <div class="page-head">
        <h1>Metallurgy</h1>
      </div>
      <div class="stack">
        <div class="halves close">
          <Panel title="Steel" note="Low-alloy, in mass %.">
            <div class="row">
              {elements.map((name) => field(name, name, needed.includes(name) ? "needed" : "0"))}
            </div>
            {field("temperature", "Coiling temperature, °C", "600")}
          </Panel>
          <Panel title="Results" note="Calculated, not measured." stale={query.stale}>
            {complete ? (
              <Loaded query={query}>{(steel) => steel && <Results steel={steel} />}</Loaded>
            ) : (
              <p class="muted">Give at least C and Mn.</p>
            )}
          </Panel>
        </div>
      </div>
    </>
  );
}

function Results({ steel }: { steel: Metallurgy }): JSX.Element {
  if (steel.error) return <Notice tone="error">{steel.error.replace(/^row 1, /, "")}</Notice>;
  const at = `at ${steel.temperatureC} °C`;
  const rows: [string, string, string][] = [
    ["A1, at equilibrium", decimal(steel.a1C, 0), "°C"],
    ["A3, at equilibrium", decimal(steel.a3C, 0), "°C"],
    ["A3, when only carbon moves", decimal(steel.paraequilibriumA3C, 0), "°C"],
    [`Driving force for ferrite ${at}`, decimal(steel.drivingForceJPerMol, 0), "J/mol"],
    [`Ferrite that can form ${at}`, decimal(steel.ferriteFraction), "of 1"],
    ["Carbon equivalent Ceq (IIW)", decimal(steel.ceq), "mass %"],
    ["Carbon equivalent Pcm", decimal(steel.pcm), "mass %"],
  ];
  return (
    <>
      {steel.flags.map((flag) => (
        <Notice tone="attention">{flag}</Notice>
      ))}
      <DataTable
        label="Results"
        rows={rows}
        columns={[
          { header: "Quantity", cell: ([name]) => name },
          { header: "Value", kind: "number", cell: ([, value]) => <strong>{value}</strong> },
          { header: "Unit", cell: ([, , unit]) => unit },
        ]}
      />
    </>
  );
}
