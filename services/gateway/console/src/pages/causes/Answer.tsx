import type { JSX } from "preact";
import type { Cause, Fact, RootCauses } from "../../api/messages";
import { Details } from "../../components/DataTable";
import { Empty, Notice } from "../../components/Notice";
import { Picture } from "../../components/Picture";
import { count, counted, nameOf } from "../../format";
import { amend, go, linkTo, useRoute } from "../../shell/route";
import { useNarrowScreen } from "../../shell/screen";
import { CauseItem, ChainView, Remedies } from "./CauseItem";
import { chainsDrawing, overviewDrawing } from "./drawings";

const overview = "all";

interface Props {
  graph: string;
  answer: RootCauses;
}

export function Answer({ graph, answer }: Props): JSX.Element {
  const rank = useRoute().parameters.rank ?? "1";
  const open = answer.causes.find((cause) => String(cause.rank) === rank);
  const recorded = answer.causes.filter(({ basis }) => basis === "BASIS_RECORDED");
  const inferred = answer.causes.filter(({ basis }) => basis !== "BASIS_RECORDED");
  const exploreLink = linkTo("explore", { graph, entity: answer.defect?.name });
  const picture = <CausesPicture graph={graph} answer={answer} open={open} />;
  // In one column, the picture goes where the user has just tapped.
  const inList = useNarrowScreen() && open !== undefined;
  const list = (label: string, causes: Cause[]): JSX.Element => (
    <ol class="causes" aria-label={label}>
      {causes.map((cause) => (
        <CauseItem
          key={cause.entity?.name}
          graph={graph}
          defect={nameOf(answer.defect)}
          cause={cause}
          open={cause === open}
          picture={inList && picture}
          onToggle={() => amend({ rank: cause === open ? overview : String(cause.rank) })}
        />
      ))}
    </ol>
  );

  return (
    <>
      <section class="panel stack" aria-label="Defect">
        <div class="panel-head">
          <h2 class="subject">{nameOf(answer.defect)}</h2>
          <span class="muted">
            {counted(answer.directCauseCount, "direct cause")},{" "}
            {counted(answer.upstreamCount, "entity", "entities")} upstream. Graph revision{" "}
            {answer.graphRevision}
            {answer.modelVersion > 0 && `, model version ${answer.modelVersion}`}.
          </span>
          {!answer.unknownDefect && <a href={exploreLink}>All its facts</a>}
        </div>
        {answer.unknownDefect && <Notice tone="attention">{answer.notes[0]}</Notice>}
        {answer.descriptions.length + answer.remedies.length > 0 && (
          <div class="halves">
            {answer.descriptions.length > 0 && <Details items={byRelation(answer.descriptions)} />}
            <Remedies title="Remedies for the defect itself" remedies={answer.remedies} first={3} />
          </div>
        )}
      </section>
      {answer.causes.length === 0 ? (
        <Empty title="No cause is recorded for it">
          <a href={exploreLink}>Add a fact</a>, or check the{" "}
          <a href={linkTo("explore", { graph, view: "relations" })}>roles of the relations</a>.{" "}
          {answer.notes.join(" ")}
        </Empty>
      ) : (
        <div class="beside">
          <div class="stack">
            {list("Recorded causes", recorded)}
            {recorded.length < Math.min(answer.directCauseCount, 1000) && (
              <button
                type="button"
                onClick={() => amend({ causes: String(Math.min(recorded.length * 3, 1000)) })}
              >
                Show more of the {count(answer.directCauseCount)} recorded causes
              </button>
            )}
            {inferred.length > 0 && (
              <>
                <div>
                  <h3>Inferred by the model</h3>
                  <p class="muted">
                    No one has confirmed these links. Each has the probability of being the missing cause, if
                    one is missing.
                  </p>
                </div>
                {list("Inferred causes", inferred)}
                <section class="panel stack" aria-label="Inferred chains">
                  <h3>Likeliest whole chains with an inferred step (⇠)</h3>
                  {answer.inferredChains.map((chain) => (
                    <ChainView graph={graph} defect={nameOf(answer.defect)} chain={chain} whole />
                  ))}
                </section>
              </>
            )}
            {answer.notes.slice(answer.unknownDefect ? 1 : 0).map((note) => (
              <Notice>{note}</Notice>
            ))}
          </div>
          {!inList && picture}
        </div>
      )}
    </>
  );
}

function byRelation(facts: Fact[]): [string, string][] {
  const tails = new Map<string, string[]>();
  for (const { relation, tail } of facts) tails.set(relation, [...(tails.get(relation) ?? []), nameOf(tail)]);
  return [...tails].map(([relation, names]) => [relation, names.join("; ")]);
}

/** One cause's chains at a time, or the direct causes alone: all chains together could not be read. */
function CausesPicture({ graph, answer, open }: Props & { open?: Cause }): JSX.Element {
  const title = open ? `Chains through ${nameOf(open.entity)}` : "Direct causes";
  const onTap = (name: string): void => {
    const direct = answer.causes.find(({ entity }) => entity?.name === name);
    if (name === answer.defect?.name) amend({ rank: overview });
    else if (direct) amend({ rank: String(direct.rank) });
    else go("causes", { graph, defect: name });
  };
  return (
    <figure class="panel stack">
      <figcaption class="panel-head">
        <h3>{title}</h3>
        <span />
        {open && (
          <button type="button" class="link" onClick={() => amend({ rank: overview })}>
            Overview
          </button>
        )}
      </figcaption>
      <Picture
        label={title}
        drawing={open ? chainsDrawing(answer, open) : overviewDrawing(answer)}
        onTap={onTap}
      />
      <div class="legend">
        <span class="key-root">root cause</span>
        <span class="key-recorded">recorded</span>
        <span class="key-inferred">inferred</span>
        <span>Arrows run from cause to effect.</span>
      </div>
    </figure>
  );
}
