import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { units } from "../../api/services";
import { Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { linkTo } from "../../shell/route";

const ways: [question: string, page: string, step: string][] = [
  ["What happened to this coil?", "units/import", "Import heats, slabs and coils"],
  ["Why does a defect occur?", "import", "Import a sheet of defects and causes"],
  ["Will a coil meet its grade?", "property/train", "Train on coils with lab results"],
  ["When will a machine fail?", "failure/train", "Train on machines' readings"],
  ["Which way should a unit go?", "route/train", "Train on past routes"],
];

/** Where to begin while there is no unit, and a warning while the latest is simulated. */
export function Start(): JSX.Element | null {
  const latest = useQuery([], (signal) => units.call("listUnits", { pageSize: 1 }, signal)).data?.units;
  if (latest?.[0]?.simulated) {
    return (
      <Notice>
        <strong>This is a simulated plant.</strong> Units and machines whose names start with SIM are not
        real.
      </Notice>
    );
  }
  if (latest?.length !== 0) return null;
  return (
    <Panel
      title="Start from a file of your own"
      note={
        <>
          Or run <code>tundish demo</code> for a simulated plant.
        </>
      }
    >
      <dl class="ways">
        {ways.map(([question, page, step]) => (
          <div>
            <dt>{question}</dt>
            <dd>
              <a href={linkTo(page)}>{step}</a>
            </dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
