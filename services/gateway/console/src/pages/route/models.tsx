import type { ComponentChildren, JSX } from "preact";
import type * as cards from "../../../generated/tundish/route/v1/card_pb";
import type * as routes from "../../../generated/tundish/route/v1/route_pb";
import type { Query } from "../../api/hooks";
import type { ModelVersion } from "../../api/messages";
import type { Printed } from "../../api/printed";
import { ModelFrame, type ModelKind, useModelNames } from "../../components/ModelFrame";

export type RouteCard = Printed<typeof cards.RouteCardSchema>;
export type RouteColumn = Printed<typeof cards.RouteColumnSchema>;
export type RouteSettings = cards.RouteSettingsJson;
export type Fork = Printed<typeof cards.ForkSchema>;
export type ForkInput = Printed<typeof cards.ForkInputSchema>;
export type Decision = Printed<typeof routes.DecisionSchema>;

export const routeKind: ModelKind = {
  process: "route",
  area: "route",
  invitation: (
    <>
      from the routes that units took and how they turned out, or run <code>tundish demo</code> for one of a
      simulated finishing plant.
    </>
  ),
};

export const useRouteNames = (): Query<string[]> => useModelNames("route", "RouteCard");

export const cardOf = (version: ModelVersion): RouteCard => version.card?.details as unknown as RouteCard;

export const isLog = (card: RouteCard): boolean => !card.settings?.route;

export const titleOf = (fork: Fork): string => `Fork ${fork.place}`;

export interface Live {
  model: string;
  card: RouteCard;
}

interface Props {
  title: string;
  children: (live: Live) => ComponentChildren;
}

export function ModelPage({ title, children }: Props): JSX.Element {
  return (
    <ModelFrame title={title} kind={routeKind} names={useRouteNames()}>
      {(version) => children({ model: version.model, card: cardOf(version) })}
    </ModelFrame>
  );
}
