import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import { links } from "../../../api/services";
import { DataTable } from "../../../components/DataTable";
import { nameOf } from "../../../format";
import { linkTo } from "../../../shell/route";
import { graphsThatKnow } from "../graphs";

/** What stands in for a unit's own ranking while `diagnosis` is down. */
export function RecordedCauses({ defect }: { defect: string }): JSX.Element {
  const query = useQuery([defect], async (signal) =>
    Promise.all(
      (await graphsThatKnow(defect, signal)).map(async ({ graph, name }) => {
        const { causes } = await links.call(
          "findRootCauses",
          { graph, defect: name, maxInferred: 0 },
          signal,
        );
        return { graph, causes };
      }),
    ),
  );
  const shown = query.data?.filter(({ causes }) => causes.length > 0) ?? [];
  return (
    <>
      {shown.map(({ graph, causes }) => (
        <>
          <p class="muted small">
            Meanwhile, what the graph <a href={linkTo("causes", { graph, defect })}>{graph}</a> records. This
            order is the same for every unit.
          </p>
          <DataTable
            label={`Recorded causes of ${defect} in ${graph}`}
            rows={causes}
            first={3}
            columns={[
              { header: "Recorded cause", cell: ({ entity }) => nameOf(entity) },
              {
                header: "Remedies",
                cell: ({ remedies }) =>
                  [...new Set(remedies.map(({ action }) => nameOf(action)))].slice(0, 3).join("; "),
              },
            ]}
          />
        </>
      ))}
    </>
  );
}
