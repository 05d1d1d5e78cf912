import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { useAction, useQuery } from "../../api/hooks";
import { Dialog } from "../../components/Dialog";
import { plainOptions, SelectField } from "../../components/Fields";
import { Empty, Failure, Loaded, Notice } from "../../components/Notice";
import { counted } from "../../format";
import { useCanEdit } from "../../shell/caller";
import { GraphPage } from "../../shell/GraphPage";
import { linkTo } from "../../shell/route";
import { OntologyView } from "./OntologyView";
import { type Ontology, ontology } from "./services";

export function OntologyPage(): JSX.Element {
  return (
    <GraphPage page="ontology" title="Ontology">
      {(graph) => <Ontologies graph={graph} />}
    </GraphPage>
  );
}

/** Without what is not set, which would be most of it. */
const editable = (shown: Ontology): string =>
  JSON.stringify(
    shown,
    (key, value) => {
      const isBound = key === "minimum" || key === "maximum";
      return isBound || (value && value.length !== 0 && !String(value).endsWith("_UNSPECIFIED"))
        ? value
        : undefined;
    },
    2,
  );

function Ontologies({ graph }: { graph: string }): JSX.Element {
  const own = useQuery([graph], (signal) => ontology.call("getOntology", { graph }, signal));
  const stock = useQuery([], (signal) => ontology.call("listStockOntologies", {}, signal), {
    constant: true,
  });
  const stocked = stock.data?.ontologies ?? {};
  const [draft, setDraft] = useState<{ stock: string; ontology?: Ontology }>();
  const [text, setText] = useState<string>();
  const [violations, setViolations] = useState<number>();
  const action = useAction();
  const canEdit = useCanEdit();
  const id = useId();
  const set = async (json: string): Promise<void> => {
    setViolations((await ontology.call("setOntology", { graph, json })).violations);
    setDraft(undefined);
  };
  const propose = async (): Promise<void> =>
    setDraft({ stock: "", ontology: (await ontology.call("proposeOntology", { graph })).ontology });

  return (
    <Loaded query={own}>
      {(present) => {
        const shown = draft?.ontology ?? present.ontology;
        const json = shown ? editable(shown) : "{}";
        return (
          <>
            <div class="row">
              <SelectField
                label="Look at a stock ontology"
                value={draft?.stock ?? ""}
                options={[["", "None"], ...plainOptions(Object.keys(stocked).sort())]}
                onChange={(name) =>
                  setDraft(name ? { stock: name, ontology: stocked[name] as Ontology } : undefined)
                }
              />
              <button type="button" disabled={action.busy} onClick={() => action.run(propose)}>
                Propose from the data
              </button>
              {canEdit && (
                <button type="button" onClick={() => setText(json)}>
                  Edit as JSON
                </button>
              )}
              {canEdit && draft && (
                <button
                  type="button"
                  class="primary"
                  disabled={action.busy}
                  onClick={() => action.run(() => set(json))}
                >
                  Use this ontology
                </button>
              )}
            </div>
            <Failure error={action.error} />
            {draft && (
              <Notice>
                This is not the graph's ontology yet. Using it replaces that one, and removes no fact.
              </Notice>
            )}
            {!draft && violations !== undefined && (
              <Notice tone={violations > 0 ? "attention" : "done"}>
                The ontology is set. The graph breaks it in{" "}
                <a href={linkTo("checks", { graph })}>{counted(violations, "place")}</a>.
              </Notice>
            )}
            {shown && json !== "{}" ? (
              <OntologyView ontology={shown} />
            ) : (
              <Empty title="The graph has no ontology">
                An ontology says which types there are and what each relation may join. Suggestions that break
                it are left out, and checks list the facts that do.
              </Empty>
            )}
            {text !== undefined && (
              <Dialog
                title="Edit the ontology"
                verb="Set the ontology"
                work={() => set(text)}
                onClose={() => setText(undefined)}
              >
                <div class="field">
                  <label for={id}>Types and relations, as JSON</label>
                  <textarea
                    id={id}
                    class="json"
                    rows={20}
                    spellcheck={false}
                    value={text}
                    onInput={(event) => setText(event.currentTarget.value)}
                  />
                </div>
              </Dialog>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
