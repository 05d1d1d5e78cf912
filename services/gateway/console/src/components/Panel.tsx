import type { ComponentChildren, JSX } from "preact";

interface Props {
  title: string;
  /** A line beside the title. */
  note?: ComponentChildren;
  /** At the right of the title. */
  controls?: ComponentChildren;
  /** Its content is about to be replaced. */
  stale?: boolean;
  children: ComponentChildren;
}

export function Panel({ title, note, controls, stale, children }: Props): JSX.Element {
  return (
    <section class="panel stack" aria-label={title} aria-busy={stale}>
      <div class="panel-head">
        <h2>{title}</h2>
        <span class="muted">{note}</span>
        {controls}
      </div>
      {children}
    </section>
  );
}
