import type { JSX } from "preact";
import type { Source } from "../api/messages";
import { count, counted, sourceText } from "../format";

/** One source as it is; several behind their number. */
export function Sources({ of }: { of: { sourceCount: number; sources: Source[] } }): JSX.Element {
  const { sourceCount, sources } = of;
  if (sourceCount <= 1) return <span class="sources">{sources.map(sourceText)}</span>;
  return (
    <details class="sources">
      <summary>{counted(sourceCount, "source")}</summary>
      {sources.map((source) => (
        <div>{sourceText(source)}</div>
      ))}
      {sourceCount > sources.length && <div>and {count(sourceCount - sources.length)} more</div>}
    </details>
  );
}
