import type { JSX } from "preact";
import type { EntityRef, Fact, Triple } from "../../api/messages";
import type { Drawing } from "../../components/drawing";
import { nameOf } from "../../format";
import { linkTo } from "../../shell/route";

export const tripleOf = ({ head, relation, tail }: Fact): Triple => ({
  head: head?.name ?? "",
  relation,
  tail: tail?.name ?? "",
});

export function drawFacts(facts: Fact[], focus: (EntityRef | undefined)[], shape: Drawing["shape"]): Drawing {
  return {
    shape,
    nodes: [...focus, ...facts.flatMap(({ head, tail }) => [head, tail])].map((entity, index) => ({
      name: entity?.name ?? "",
      label: nameOf(entity),
      kind: index < focus.length ? "focus" : undefined,
    })),
    edges: facts.map(tripleOf).map(({ head, relation, tail }) => ({ from: head, to: tail, label: relation })),
  };
}

export function EntityLink({ graph, entity }: { graph: string; entity?: EntityRef }): JSX.Element {
  return <a href={linkTo("explore", { graph, entity: entity?.name })}>{nameOf(entity)}</a>;
}
