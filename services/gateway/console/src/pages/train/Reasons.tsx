import type { JSX } from "preact";
import type { Reason } from "./messages";

/** What speaks for an inferred link. */
export function Reasons({ reasons }: { reasons: Reason[] }): JSX.Element | null {
  if (reasons.length === 0) return null;
  return (
    <ul class="reasons muted small">
      {reasons.map(({ text }) => (
        <li>{text}</li>
      ))}
    </ul>
  );
}
