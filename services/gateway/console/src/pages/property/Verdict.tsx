import type { JSX } from "preact";

const signs: Record<string, string> = { pass: "✓", review: "▲", block: "✕" };

/** Takes "pass" as well as "VERDICT_PASS". */
export function Verdict({ verdict = "" }: { verdict?: string }): JSX.Element | null {
  const word = verdict.replace("VERDICT_", "").toLowerCase();
  return word ? (
    <span class={`verdict ${word}`}>
      <span aria-hidden="true">{signs[word]}</span> {word}
    </span>
  ) : null;
}
