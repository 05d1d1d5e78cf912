import type { JSX } from "preact";

/** One flag in full; several by their columns, with the messages on request. Each reads "column: message". */
export function Flags({ flags }: { flags: string[] }): JSX.Element {
  if (flags.length === 1) return <div>{flags[0]}</div>;
  return (
    <details class="flags">
      <summary>{flags.map(columnOf).join(", ")}</summary>
      <ul>
        {flags.map((flag) => (
          <li>{flag}</li>
        ))}
      </ul>
    </details>
  );
}

export const columnOf = (flag: string): string => flag.split(": ")[0] ?? "";
