import { type ComponentChildren, Fragment, type JSX } from "preact";
import { linkTo, type Parameters, useRoute } from "../shell/route";

interface Tab {
  view: string;
  title: string;
  content: ComponentChildren;
}

interface Props {
  tabs: [Tab, ...Tab[]];
  /** Kept in the links to the views. */
  subject: Parameters;
}

/** Views of a page, each with a link of its own. */
export function Tabs({ tabs, subject }: Props): JSX.Element {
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
      <Fragment key={open.view}>{open.content}</Fragment>
    </>
  );
}
