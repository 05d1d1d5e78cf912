import type { JSX } from "preact";
import { useContext, useState } from "preact/hooks";
import { ApiError } from "../../api/http";
import { graphs } from "../../api/services";
import { Dialog } from "../../components/Dialog";
import { TextField } from "../../components/Fields";
import { CallerContext } from "../../shell/caller";
import { go } from "../../shell/route";

/** For admins only. */
export function DeleteGraph({ graph }: { graph: string }): JSX.Element | null {
  const [typed, setTyped] = useState<string>();
  if (useContext(CallerContext)?.role !== "ROLE_ADMIN") return null;
  const erase = async (): Promise<void> => {
    if (typed !== graph) throw new ApiError("INVALID_ARGUMENT", `Type “${graph}” to confirm.`);
    await graphs.call("deleteGraph", { graph });
    go("import", {});
  };
  return (
    <>
      <button type="button" onClick={() => setTyped("")}>
        Delete this graph
      </button>
      {typed !== undefined && (
        <Dialog
          title={`Delete ${graph}?`}
          verb="Delete for good"
          work={erase}
          onClose={() => setTyped(undefined)}
        >
          <p>Its facts, history, review queue and documents are erased. This cannot be undone.</p>
          <TextField label="The graph's name" value={typed} onChange={setTyped} required />
        </Dialog>
      )}
    </>
  );
}
