import type { JSX } from "preact";
import type { Fact } from "../../api/messages";
import { count, counted, nameOf, sourceText } from "../../format";
import { linkTo } from "../../shell/route";
import type { Basis, Origin } from "./services";

export const originNames: Record<Origin, string> = {
  ORIGIN_UNSPECIFIED: "Any origin",
  ORIGIN_EXTRACTION: "Documents",
  ORIGIN_FUSION: "Duplicates",
  ORIGIN_LINK_PREDICTION: "Link model",
  ORIGIN_RULES: "Rules",
  ORIGIN_ASSOCIATION: "Associations",
  ORIGIN_OTHER: "Other",
};

/** A reason for a proposal. A sentence links to its place in its document. */
export function Reason({ graph, basis }: { graph: string; basis: Basis }): JSX.Element {
  const { document, documentName, sentence, origin, text } = basis;
  return (
    <span>
      {document > 0 ? (
        <a href={linkTo("documents", { graph, document: String(document), sentence: String(sentence) })}>
          {documentName}, sentence {sentence}
        </a>
      ) : (
        originNames[origin]
      )}
      {text && `: ${text}`}
    </span>
  );
}

/** Some facts with their sources, behind the first of those. `total` counts them if not all are there. */
export function Evidence({
  graph,
  facts,
  total,
}: {
  graph: string;
  facts: Fact[];
  total?: number;
}): JSX.Element | null {
  const first = facts[0]?.sources[0];
  if (!first) return null;
  const known = facts.reduce((sum, fact) => sum + fact.sourceCount, 0);
  const shown = facts.reduce((sum, fact) => sum + fact.sources.length, 0);
  const all = total ?? known;
  return (
    <details class="sources">
      <summary>{all === 1 ? sourceText(first) : counted(all, "source")}</summary>
      {facts.map((fact) => (
        <div class="evidence">
          {nameOf(fact.head)} <em>{fact.relation}</em> {nameOf(fact.tail)}
          {fact.sources.map((source) => (
            <div>
              {source.basis && "accepted by "}
              {sourceText(source)}
              {source.basis && (
                <>
                  , from <Reason graph={graph} basis={source.basis} />
                </>
              )}
            </div>
          ))}
        </div>
      ))}
      {all > shown && <div>and {count(all - shown)} more</div>}
    </details>
  );
}
