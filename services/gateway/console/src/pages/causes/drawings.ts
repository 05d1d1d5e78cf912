import type { Cause, Chain, RootCauses } from "../../api/messages";
import type { Drawing } from "../../components/drawing";
import { nameOf } from "../../format";

const maxDirectCauses = 16;

function drawChains({ defect }: RootCauses, chains: Chain[], shape: Drawing["shape"]): Drawing {
  const focus = defect?.name ?? "";
  const drawing: Drawing = {
    shape,
    nodes: [{ name: focus, label: nameOf(defect), kind: "focus" }],
    edges: [],
  };
  for (const { steps, end } of chains) {
    let effect = focus;
    for (const step of steps) {
      const name = step.cause?.name ?? "";
      const inferred = step.basis === "BASIS_INFERRED";
      const root = step === steps.at(-1) && end === "CHAIN_END_ROOT";
      drawing.nodes.push({
        name,
        label: nameOf(step.cause),
        kind: inferred ? "inferred" : root ? "root" : undefined,
      });
      drawing.edges.push({ from: name, to: effect, inferred, label: inferred ? "inferred" : "" });
      effect = name;
    }
  }
  return drawing;
}

export const chainsDrawing = (answer: RootCauses, cause: Cause): Drawing =>
  drawChains(answer, cause.chains, "up");

/** The first step of each of the best causes, numbered by rank. */
export function overviewDrawing(answer: RootCauses): Drawing {
  const firstSteps = answer.causes.slice(0, maxDirectCauses).map(({ rank, chains }): Chain => {
    const steps = chains[0]?.steps ?? [];
    return {
      steps: steps.slice(0, 1).map((step) => ({
        ...step,
        cause: { name: step.cause?.name ?? "", label: `${rank}. ${nameOf(step.cause)}` },
      })),
      end: steps.length === 1 && chains[0] ? chains[0].end : "CHAIN_END_HOP_LIMIT",
    };
  });
  return drawChains(answer, firstSteps, "star");
}
