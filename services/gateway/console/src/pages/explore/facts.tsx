import type { JSX } from "preact";
import type { EntityRef, Fact, Path, Triple } from "../../api/messages";
import type { Drawing, PictureEdge, PictureNode } from "../../components/drawing";
import { nameOf } from "../../format";
import { linkTo } from "../../shell/route";

export const tripleOf = ({ head, relation, tail }: Fact): Triple => ({
  head: head?.name ?? "",
  relation,
  tail: tail?.name ?? "",
});

export const nodesFor = (
  focus: (EntityRef | undefined)[],
  others: (EntityRef | undefined)[],
): PictureNode[] =>
  [...focus, ...others].map((entity, index) => ({
    name: entity?.name ?? "",
    label: nameOf(entity),
    kind: index < focus.length ? "focus" : undefined,
  }));

export const drawNeighbours = (entity: EntityRef, facts: Fact[]): Drawing => ({
  shape: "star",
  nodes: nodesFor(
    [entity],
    facts.flatMap(({ head, tail }) => [head, tail]),
  ),
  edges: facts.map(tripleOf).map(({ head, relation, tail }) => ({ from: head, to: tail, label: relation })),
});

/** A fact that a path follows away from the entity named `start`. */
export function edgeFrom(start: string | undefined, fact: Fact): PictureEdge {
  const { head, relation, tail } = tripleOf(fact);
  const backward = head !== start;
  return { from: backward ? tail : head, to: backward ? head : tail, label: relation, backward };
}

/** From the start at the top to the end at the bottom, whichever way the facts point. */
export const drawPaths = (paths: Path[]): Drawing => ({
  shape: "down",
  nodes: nodesFor(
    [paths[0]?.entities[0], paths[0]?.entities.at(-1)],
    paths.flatMap(({ entities }) => entities),
  ),
  edges: paths.flatMap(({ entities, facts }) =>
    facts.map((fact, index) => edgeFrom(entities[index]?.name, fact)),
  ),
});

export function EntityLink({ graph, entity }: { graph: string; entity?: EntityRef }): JSX.Element {
  return <a href={linkTo("explore", { graph, entity: entity?.name })}>{nameOf(entity)}</a>;
}
