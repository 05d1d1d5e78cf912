import type { JSX } from "preact";
import type { Relation, RelationRole } from "../api/messages";
import { count, roleNames } from "../format";
import { DataTable } from "./DataTable";
import { SelectField } from "./Fields";

interface Props {
  relations: Relation[];
  /** Without it the roles cannot be changed. */
  onRole?: (relation: string, role: RelationRole) => void;
}

export function RelationTable({ relations, onRole }: Props): JSX.Element {
  return (
    <DataTable
      label="Relations"
      rows={relations}
      columns={[
        { header: "Relation", cell: ({ name }) => name },
        { header: "Facts", kind: "number", cell: ({ factCount }) => count(factCount) },
        {
          header: "Role in root causes",
          cell: ({ name, role }) => (
            <SelectField
              label={`Role of ${name}`}
              hideLabel
              value={role}
              options={Object.entries(roleNames)}
              disabled={!onRole}
              onChange={(chosen) => onRole?.(name, chosen)}
            />
          ),
        },
      ]}
    />
  );
}
