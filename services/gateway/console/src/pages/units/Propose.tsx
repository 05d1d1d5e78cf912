import type { JSX } from "preact";
import type { Associations } from "./messages";

export function Propose(_: { found: Associations }): JSX.Element | null {
  return null;
}
