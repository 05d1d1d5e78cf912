import type { JSX } from "preact";
import type { Fact } from "../../api/messages";
import type { Drawing, PictureEdge } from "../../components/drawing";
import { EntityLink, edgeFrom, nodesFor, tripleOf } from "../explore/facts";
import type { Proof } from "./messages";

/** Its facts in the order of a walk, which starts at the conclusion's head unless the rule is about its tail. */
function walk({ conclusion, facts }: Proof): PictureEdge[] {
  const head = conclusion?.head?.name;
  let at = [facts[0]?.head?.name, facts[0]?.tail?.name].includes(head) ? head : conclusion?.tail?.name;
  return facts.map((fact) => {
    const edge = edgeFrom(at, fact);
    at = edge.to;
    return edge;
  });
}

/** The recorded path, and beside it the fact that follows. */
export function drawProof(proof: Proof): Drawing {
  const { conclusion, facts } = proof;
  if (!conclusion) return { shape: "column", nodes: [], edges: [] };
  const { head, relation, tail } = tripleOf(conclusion);
  const path = walk(proof);
  const order = [head, ...path.flatMap(({ from, to }) => [from, to]), tail];
  const nodes = nodesFor(
    [conclusion.head, conclusion.tail],
    facts.flatMap((fact) => [fact.head, fact.tail]),
  );
  return {
    shape: "column",
    nodes: nodes.sort((one, other) => order.indexOf(one.name) - order.indexOf(other.name)),
    edges: [...path, { from: head, to: tail, label: `${relation} (inferred)`, inferred: true }],
  };
}

interface Props {
  graph: string;
  proof: Proof;
  /** Otherwise the conclusion is recorded too, as that of an example is. */
  inferred?: boolean;
}

export function ProofFacts({ graph, proof, inferred }: Props): JSX.Element {
  const line = (word: string, fact: Fact | undefined, basis: string): JSX.Element => (
    <li>
      <span class="muted">{word}</span>
      <span>
        <EntityLink graph={graph} entity={fact?.head} /> <span class="muted">– {fact?.relation} →</span>{" "}
        <EntityLink graph={graph} entity={fact?.tail} /> <span class={`badge ${basis}`}>{basis}</span>
      </span>
    </li>
  );
  return (
    <ol class="proof">
      {proof.facts.map((fact, index) => line(index === 0 ? "since" : "and", fact, "recorded"))}
      {line("so", proof.conclusion, inferred ? "inferred" : "recorded")}
    </ol>
  );
}
