import type { JSX } from "preact";
import type { PictureEdge, PictureNode } from "../../components/drawing";
import { Picture } from "../../components/Picture";
import { count } from "../../format";
import { isLog, type RouteCard } from "./models";

interface Props {
  card: RouteCard;
  /** Aggregates to draw dark. */
  route?: string[];
  onTap?: (aggregate: string) => void;
}

/** The class of a box with a plant's picture and one other panel. A broad plant needs the whole width. */
export const layoutOf = (card: RouteCard): string =>
  isLog(card) && card.forks.some(({ routes }) => routes.length > 3) ? "stack" : "halves close";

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
        label: `${fork ? "◇ " : ""}${name}${scrap ? " (scrap)" : terminal && isLog(card) ? " (end)" : ""}`,
        kind: route?.includes(name) ? "focus" : fork ? "root" : undefined,
      }),
    );
  // A way back shares the line of the way there, so that the plant still flows downwards.
  const edges = shown
    .filter(({ from }) => !(withoutStart && from === start?.name))
    .flatMap((arc, place, all): PictureEdge[] => {
      const back = all.find(({ from, to }) => from === arc.to && to === arc.from);
      const yields = back && (arc.rework === back.rework ? all.indexOf(back) < place : arc.rework);
      const texts = [
        `${arc.rework && !back ? "↺ " : ""}${count(arc.units)}`,
        back && `↺ ${count(back.units)}`,
      ];
      return yields
        ? []
        : [{ from: arc.from, to: arc.to, label: route ? "" : texts.filter(Boolean).join(", ") }];
    });
  const shape = isLog(card) ? "down" : "star";
  return <Picture label="The plant's flow diagram" drawing={{ shape, nodes, edges }} onTap={onTap} />;
}
