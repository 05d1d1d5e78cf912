import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../../api/http";
import { rules } from "../../api/services";
import { Dialog } from "../../components/Dialog";
import { TextField } from "../../components/Fields";

interface Props {
  graph: string;
  relations: string[];
  onClose: () => void;
}

export function OwnRuleDialog({ graph, relations, onClose }: Props): JSX.Element {
  const [text, setText] = useState("");
  const [confidence, setConfidence] = useState("90");
  const add = async (): Promise<unknown> => {
    const percent = Number(confidence);
    if (!(percent >= 0.1 && percent <= 99.9))
      throw new ApiError("INVALID_ARGUMENT", "The confidence must be from 0.1 to 99.9 %.");
    return rules.call("setRule", {
      graph,
      text,
      state: "RULE_STATE_OWN",
      confidence: Math.round(percent * 10) / 1000,
    });
  };
  return (
    <Dialog title="Add a rule of your own" verb="Add" work={add} onClose={onClose}>
      <p class="muted">
        Write the conclusion, an arrow and its conditions. It holds at once, and stays when the graph is mined
        again.
      </p>
      <p>
        <code>{"causes(X, Y) <- causes(X, A), causes(A, Y)"}</code>
        <br />
        <code>{'remedy(X, "soft reduction") <- causes("bulging", X)'}</code>
      </p>
      <TextField label="Rule" value={text} onChange={setText} required />
      <p class="muted small">
        Relations here: {relations.slice(0, 30).join(", ")}
        {relations.length > 30 && "…"}
      </p>
      <TextField
        label="How often it holds, %"
        type="number"
        step="any"
        value={confidence}
        onChange={setConfidence}
        required
      />
    </Dialog>
  );
}
