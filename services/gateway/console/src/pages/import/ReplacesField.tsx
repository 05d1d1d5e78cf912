import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { graphs } from "../../api/services";
import { SelectField } from "../../components/Fields";
import { when } from "../../format";

interface Props {
  graph: string;
  /** The earlier import's revision, or 0. */
  value: number;
  onChange: (revision: number) => void;
}

/** Chooses an earlier import that a corrected file takes the place of. */
export function ReplacesField({ graph, value, onChange }: Props): JSX.Element {
  const { data } = useQuery([graph], (signal) =>
    graphs.call("listRevisions", { graph, pageSize: 1000 }, signal),
  );
  const imports = data?.revisions.filter(
    ({ file, undoneBy, number }) => file && (!undoneBy || number === value),
  );
  return (
    <SelectField
      label="Earlier import to replace"
      value={String(value)}
      options={[
        ["0", "None: add to the graph"],
        ...(imports ?? []).map(({ number, file, time }): [string, string] => [
          String(number),
          `${file}, ${when(time)}`,
        ]),
      ]}
      onChange={(revision) => onChange(Number(revision))}
    />
  );
}
