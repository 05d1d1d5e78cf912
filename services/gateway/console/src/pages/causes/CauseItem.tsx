import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Cause, Chain, Remedy } from "../../api/messages";
import { DataTable } from "../../components/DataTable";
import { Sources } from "../../components/Sources";
import { chance, counted, nameOf } from "../../format";
import { amend, linkTo } from "../../shell/route";
import { Reasons } from "../train/Reasons";

const maxChains = 20;

const endings: Record<Chain["end"], string> = {
  CHAIN_END_UNSPECIFIED: "",
  CHAIN_END_ROOT: "root",
  CHAIN_END_CYCLE: "loops back",
  CHAIN_END_HOP_LIMIT: "goes on",
};

interface Props {
  graph: string;
  defect: string;
  cause: Cause;
  open: boolean;
  picture: ComponentChildren;
  onToggle: () => void;
}

export function CauseItem({ graph, defect, cause, open, picture, onToggle }: Props): JSX.Element {
  const item = useRef<HTMLLIElement>(null);
  // Closing the cause above moves this one, perhaps off the top of the screen.
  useLayoutEffect(() => {
    if (open && (item.current?.getBoundingClientRect().top ?? 0) < 0) item.current?.scrollIntoView();
  }, [open]);
  const inferred = cause.basis === "BASIS_INFERRED";
  const behind = cause.chains[0]?.steps.slice(1).map((step) => nameOf(step.cause)) ?? [];
  const weight = cause.weight === undefined ? "" : `, weight ${cause.weight}`;
  return (
    <li ref={item} class={`cause ${inferred ? "inferred" : ""} ${open ? "open" : ""}`}>
      <button type="button" class="cause-head" aria-expanded={open} onClick={onToggle}>
        <span class="rank">{cause.rank}</span>
        <span class="cause-name">
          <strong>{nameOf(cause.entity)}</strong>
          {!open && behind.length > 0 && <span class="muted small">← {behind.join(" ← ")}</span>}
        </span>
        <span class="muted small">
          {inferred ? chance(cause.score) : counted(cause.sourceCount, "source") + weight}
        </span>
        <span class={`badge ${inferred ? "inferred" : ""}`}>{inferred ? "inferred" : "recorded"}</span>
      </button>
      {open && (
        <div class="cause-body stack">
          {picture}
          {inferred && (
            <section>
              <h3>Why the model suggests it</h3>
              <Reasons reasons={cause.chains[0]?.steps[0]?.reasons ?? []} />
            </section>
          )}
          <section>
            <h3>Chains, back to the root</h3>
            {cause.chains.map((chain) => (
              <ChainView graph={graph} defect={defect} chain={chain} />
            ))}
            {cause.moreChains && cause.chains.length < maxChains && (
              <button
                type="button"
                class="link"
                onClick={() => amend({ chains: String(Math.min(cause.chains.length * 2, maxChains)) })}
              >
                Show more chains
              </button>
            )}
          </section>
          <Remedies title="Remedies" remedies={cause.remedies} first={5} grouped />
          {cause.remedies.length === 0 && <p class="muted">No remedy is recorded on these chains.</p>}
        </div>
      )}
    </li>
  );
}

interface ChainProps {
  graph: string;
  defect: string;
  chain: Chain;
  /** It stands alone, so it starts with the defect and gives its probability. */
  whole?: boolean;
}

export function ChainView({ graph, defect, chain, whole }: ChainProps): JSX.Element {
  const [evidence, setEvidence] = useState(false);
  const names = [defect, ...chain.steps.map((step) => nameOf(step.cause))];
  return (
    <div class="chain">
      <p>
        {whole && defect}
        {chain.steps.map(({ cause, basis }, index) => (
          <>
            {(whole || index > 0) && <span class="muted">{basis === "BASIS_INFERRED" ? " ⇠ " : " ← "}</span>}
            <a href={linkTo("causes", { graph, defect: cause?.name })}>{nameOf(cause)}</a>
          </>
        ))}{" "}
        <span class="badge">{endings[chain.end]}</span>{" "}
        {whole && <span class="badge inferred">{chance(chain.probability)}</span>}
      </p>
      <button
        type="button"
        class="link small"
        aria-expanded={evidence}
        onClick={() => setEvidence(!evidence)}
      >
        Sources
      </button>
      {evidence && (
        <DataTable
          label="Sources of each step"
          rows={chain.steps.map((step, index) => ({ ...step, effect: names[index] }))}
          columns={[
            { header: "Cause", cell: (step) => nameOf(step.cause) },
            { header: "Effect", cell: (step) => step.effect },
            { header: "Weight", kind: "number", cell: (step) => step.weight ?? "–" },
            {
              header: "Source",
              cell: (step) =>
                step.basis === "BASIS_INFERRED" ? (
                  <>
                    Inferred by the model
                    <Reasons reasons={step.reasons} />
                  </>
                ) : (
                  <Sources of={step} />
                ),
            },
          ]}
        />
      )}
    </div>
  );
}

interface RemediesProps {
  title: string;
  remedies: Remedy[];
  /** How many are shown before the user asks for all. */
  first: number;
  /** Say what each one cures. */
  grouped?: boolean;
}

export function Remedies({ title, remedies, first, grouped }: RemediesProps): JSX.Element | null {
  const [all, setAll] = useState(false);
  if (remedies.length === 0) return null;
  const shown = all ? remedies : remedies.slice(0, first);
  return (
    <section>
      <h3>{title}</h3>
      <ul class="remedies" aria-label={title}>
        {shown.map((remedy) => (
          <li>
            <span>
              {nameOf(remedy.action)}
              {grouped && <span class="muted small"> for {nameOf(remedy.cures)}</span>}
            </span>
            <Sources of={remedy} />
          </li>
        ))}
      </ul>
      {shown.length < remedies.length && (
        <button type="button" class="link" onClick={() => setAll(true)}>
          Show all {remedies.length} remedies
        </button>
      )}
    </section>
  );
}
