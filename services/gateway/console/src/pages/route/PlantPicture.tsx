import type { JSX } from "preact";
import type { PictureEdge, PictureNode } from "../../components/drawing";
import { Picture } from "../../components/Picture";
import { count } from "../../format";
import type { RouteCard } from "./models";

interface Props {
  card: RouteCard;
  /** Aggregates to draw dark. */
  route?: string[];
  onTap?: (aggregate: string) => void;
}

/** Without its rare arcs. Forks are grey, and marked ◇. */
export function PlantPicture({ card, route, onTap }: Props): JSX.Element {
  const { aggregates = [], arcs = [] } = card.plant ?? {};
  const shown = arcs.filter(({ hidden }) => !hidden);
  const start = aggregates[0];
  // The start says nothing where all units begin alike.
  const withoutStart = shown.filter(({ from }) => from === start?.name).length === 1;
  const nodes = aggregates
    .filter((aggregate) => !aggregate.hidden && !(withoutStart && aggregate === start))
    .map(
      ({ name, fork, terminal, scrap }): PictureNode => ({
        name,
        label: `${fork ? "◇ " : ""}${name}${scrap ? " (scrap)" : terminal ? " (end)" : ""}`,
        kind: route?.includes(name) ? "focus" : fork ? "root" : undefined,
      }),
    );
  const edges = shown
    .filter(({ from }) => !(withoutStart && from === start?.name))
    .map(({ from, to, units, rework }): PictureEdge => {
      const label = route ? "" : `${rework ? "↺ " : ""}${count(units)}`;
      // Laid out along the way that it undoes, so that the plant still flows downwards.
      const undoes = rework && shown.some((arc) => arc.from === to && arc.to === from && !arc.rework);
      return undoes ? { from: to, to: from, label, backward: true } : { from, to, label };
    });
  return <Picture label="The plant's flow diagram" drawing={{ shape: "down", nodes, edges }} onTap={onTap} />;
}
