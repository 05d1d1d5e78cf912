import type { JSX } from "preact";
import { Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { counted } from "../../../format";
import type { FoundUnit } from "../messages";

export function Readings({ found: { unit, ancestors, ambiguous } }: { found: FoundUnit }): JSX.Element {
  const holders = [unit, ...ancestors]
    .map((one) => ({
      one,
      values: [...Object.entries(one.attributes), ...Object.entries(one.readings)].sort(([a], [b]) =>
        a.localeCompare(b),
      ),
    }))
    .filter(({ values }) => values.length > 0);
  return (
    <Panel title="Readings" note={holders.length === 0 && "None has been reported."}>
      {ambiguous.length > 0 && (
        <Notice tone="attention">
          What it was made from disagrees on {ambiguous.join(", ")}, which therefore count as not known.
        </Notice>
      )}
      {holders.map(({ one, values }) => (
        <details open={holders.length === 1 && values.length <= 20}>
          <summary>
            {counted(values.length, "value")} of {one.kind} {one.id}
          </summary>
          <dl class="readings">
            {values.map(([name, value]) => (
              <div>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </details>
      ))}
    </Panel>
  );
}
