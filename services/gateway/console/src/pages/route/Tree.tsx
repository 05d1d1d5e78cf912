import type { JSX } from "preact";
import { counted } from "../../format";
import type { Fork } from "./models";

interface Props {
  fork: Fork;
  /** The place of the leaf to mark. */
  leaf?: number;
}

function Branch({ fork, leaf, place, side }: Props & { place: number; side?: string }): JSX.Element | null {
  const node = fork.tree[place];
  if (!node) return null;
  return (
    <li>
      <div class={`${node.yes ? "" : "leaf"} ${place === leaf ? "reached" : ""}`}>
        {side && <span class="side">{side}</span>}
        {node.yes ? (
          <span>{node.condition}?</span>
        ) : (
          <span>
            <strong>{node.answer}</strong>{" "}
            <span class="muted small whole">{counted(node.units, "unit")}</span>
            {place === leaf && " ◀ this unit"}
          </span>
        )}
      </div>
      {node.yes > 0 && (
        <ul>
          <Branch fork={fork} leaf={leaf} place={node.yes} side="yes" />
          <Branch fork={fork} leaf={leaf} place={node.no} side="no" />
        </ul>
      )}
    </li>
  );
}

export function Tree(props: Props): JSX.Element {
  return (
    <ul class="route-tree" aria-label="Tree">
      <Branch {...props} place={0} />
    </ul>
  );
}
