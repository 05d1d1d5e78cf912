import type { JSX } from "preact";
import { amend } from "../../../shell/route";
import type { Equipment } from "../messages";

interface Props {
  equipment: Equipment[];
  chosen: string;
}

/** Shows the path to the chosen equipment, and what is directly below it. */
export function EquipmentTree({ equipment, chosen }: Props): JSX.Element | null {
  if (equipment.length === 0) return null;
  const parents = new Map(equipment.map(({ name, parent }) => [name, parent]));
  const open = new Set([""]);
  for (let name = chosen; !open.has(name); name = parents.get(name) ?? "") open.add(name);
  const branch = (name: string): JSX.Element => {
    const parts = equipment
      .filter(({ parent }) => parent === name)
      .sort((a, b) => a.name.localeCompare(b.name));
    const isOpen =
      open.has(name) || equipment.filter(({ parent }) => parent === parents.get(name)).length === 1;
    return (
      <li key={name}>
        <button type="button" aria-pressed={name === chosen} onClick={() => amend({ equipment: name })}>
          {name || "All equipment"}
          {parts.length > 0 && !isOpen && <span aria-hidden="true"> ▸</span>}
        </button>
        {isOpen && parts.length > 0 && <ul>{parts.map((part) => branch(part.name))}</ul>}
      </li>
    );
  };
  return (
    <nav class="tree" aria-label="Equipment">
      <ul>{branch("")}</ul>
    </nav>
  );
}
