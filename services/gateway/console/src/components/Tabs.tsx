import type { ComponentType, JSX } from "preact";
import { linkTo, useRoute } from "../shell/route";

export interface Tab<Props> {
  view: string;
  title: string;
  Component: ComponentType<Props>;
}

interface TabsProps<Props> {
  tabs: [Tab<Props>, ...Tab<Props>[]];
  /** Given to the open view, and kept in the links to the others. */
  subject: Props;
}

/** Views of a page, each with a link of its own. */
export function Tabs<Props extends Record<string, string>>({ tabs, subject }: TabsProps<Props>): JSX.Element {
  const { page, parameters } = useRoute();
  const open = tabs.find(({ view }) => view === parameters.view) ?? tabs[0];
  return (
    <>
      <nav class="tabs" aria-label="Views">
        {tabs.map(({ view, title }) => (
          <a href={linkTo(page, { ...subject, view })} aria-current={view === open.view ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      <open.Component {...subject} />
    </>
  );
}
