import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { units } from "../../api/services";
import { DataTable } from "../../components/DataTable";
import { SelectField } from "../../components/Fields";
import { Empty, Loaded } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { count, counted, figure, percent } from "../../format";
import { amend, linkTo, useRoute } from "../../shell/route";
import type { Associations, UnitCounts } from "./messages";
import { Propose } from "./Propose";
import { countOptions, Simulated, UnitsFrame, usePeriod } from "./parts";

type Association = Associations["associations"][number];

export function AssociationsPage(): JSX.Element {
  return (
    <UnitsFrame title="Associations">
      {(counts) =>
        counts.defects.length > 0 ? (
          <Question counts={counts} />
        ) : (
          <Empty title="No unit has a defect">
            <a href={linkTo("units/import")}>Import a file</a> with a column of defects, to see which readings
            and machines go with them.
          </Empty>
        )
      }
    </UnitsFrame>
  );
}

function Question({ counts }: { counts: UnitCounts }): JSX.Element {
  const { defect = counts.defects[0]?.name ?? "", kind = "" } = useRoute().parameters;
  const [period, periodFields] = usePeriod();
  const request = { defect, kind, ...period };
  const query = useQuery([request], (signal) => units.call("findAssociations", request, signal), {
    constant: true,
  });
  return (
    <>
      <div class="panel row">
        <SelectField
          label="Defect"
          value={defect}
          options={countOptions(counts.defects, "", defect).slice(1)}
          onChange={(name) => amend({ defect: name })}
        />
        <SelectField
          label="Compare"
          value={kind}
          options={countOptions(counts.kinds, "The kind that has it", kind)}
          onChange={(name) => amend({ kind: name })}
        />
        {periodFields}
      </div>
      <Loaded query={query}>{(found) => <Findings found={found} />}</Loaded>
    </>
  );
}

function Findings({ found }: { found: Associations }): JSX.Element {
  const { associations, defect, heats, tested } = found;
  const most = Math.max(2, ...associations.map(({ upper }) => upper));
  const rate = (defective: number, all: number): JSX.Element => (
    <>
      {percent(defective / all)}
      <div class="muted small">
        {count(defective)} of {count(all)}
      </div>
    </>
  );
  return (
    <>
      <Panel
        title={`What goes with ${defect}`}
        note={`${count(found.defective)} of the latest ${counted(found.units, found.kind || "unit")} have it. They come from ${counted(heats, "heat")}.`}
        controls={
          <div>
            <Simulated if={found.simulated} />
          </div>
        }
      >
        {associations.length === 0 ? (
          <p>
            {tested === 0
              ? "Too few units to tell: a condition needs 10 heats that meet it and 10 that do not."
              : `None of the ${counted(tested, "condition")} tested goes with it beyond chance. A weak effect shows only among more units.`}
          </p>
        ) : (
          <>
            <DataTable
              label="Associations"
              rows={associations}
              columns={[
                {
                  header: "Condition",
                  cell: ({ condition, explainedBy }) =>
                    explainedBy ? (
                      <span class="muted">
                        {condition}
                        <div class="small">only echoes {explainedBy}</div>
                      </span>
                    ) : (
                      <strong>{condition}</strong>
                    ),
                },
                { header: "With it", kind: "number", cell: (one) => rate(one.defective, one.units) },
                {
                  header: "Without",
                  kind: "number",
                  cell: (one) => rate(one.otherDefective, one.otherUnits),
                },
                {
                  header: "Times as often",
                  kind: "number",
                  cell: ({ riskRatio, lower, upper }) => (
                    <>
                      <strong>{figure(riskRatio, 2)}</strong>
                      <div class="muted small">
                        {figure(lower, 2)} to {figure(upper, 2)}
                      </div>
                    </>
                  ),
                },
                {
                  header: "95 % interval, from 1",
                  kind: "bar",
                  cell: (one) => <Interval of={one} most={most} />,
                },
              ]}
            />
            <p class="muted small">
              Of {counted(tested, "condition")} tested. If none mattered, such a list would be empty 19 times
              in 20, even where defects come by heat or in spells. What goes with a defect need not cause it.
            </p>
          </>
        )}
      </Panel>
      <Propose found={found} />
    </>
  );
}

/** On a logarithmic scale. */
function Interval({ of, most }: { of: Association; most: number }): JSX.Element {
  const at = (ratio: number): string => `${2 + (96 * Math.log(Math.max(1, ratio))) / Math.log(most)}%`;
  return (
    <svg class="interval" aria-hidden="true">
      <line class="zero" x1={at(1)} x2={at(1)} y2="20" />
      <line x1={at(of.lower)} x2={at(of.upper)} y1="10" y2="10" />
      <circle cx={at(of.riskRatio)} cy="10" r="3" />
    </svg>
  );
}
