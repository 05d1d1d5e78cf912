import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useQuery } from "../api/hooks";
import { accessOf } from "../api/services";
import { session, signOut } from "../api/session";
import { useStore } from "../api/store";
import { Empty } from "../components/Notice";
import { CallerContext } from "./caller";
import { ServicesContext, useServices } from "./health";
import { areas, type Page } from "./pages";
import { linkTo, useRoute } from "./route";
import { SignIn } from "./SignIn";

export function App(): JSX.Element {
  const { token, reason } = useStore(session);
  return token ? <Shell key={token} /> : <SignIn reason={reason} />;
}

function Shell(): JSX.Element {
  const route = useRoute();
  const wanted = route.page || areas[0].pages[0].path;
  const area = areas.find(({ pages }) => pages.some(({ path }) => path === wanted)) ?? areas[0];
  const page = area.pages.find(({ path }) => path === wanted);
  const linkIn = ({ path }: Page): string => linkTo(path, { [area.subject]: route.parameters[area.subject] });
  const { up, down } = useServices();
  const caller = useQuery(
    [up[0]],
    async (signal) => (up[0] ? accessOf(up[0]).call("getCaller", {}, signal) : undefined),
    { keep: true, constant: true },
  ).data;
  useEffect(() => {
    document.title = `${page?.title ?? "No such page"} · Tundish`;
  }, [page]);

  return (
    <CallerContext.Provider value={caller}>
      <header class="top">
        <span class="brand">
          <img src="/icon.svg" alt="" /> Tundish
        </span>
        <nav aria-label="Areas">
          {areas.map((other) => (
            <a
              href={other === area ? linkIn(other.pages[0]) : linkTo(other.pages[0].path)}
              aria-current={other === area ? "true" : undefined}
            >
              {other.title}
            </a>
          ))}
        </nav>
        <span class="caller">
          {caller && `${caller.name} (${caller.role.replace("ROLE_", "").toLowerCase()})`}
          <button type="button" onClick={() => signOut()}>
            Sign out
          </button>
        </span>
      </header>
      <nav class="pages" aria-label="Pages" hidden={area.pages.length === 1}>
        {area.pages.map((other) => (
          <a href={linkIn(other)} aria-current={other === page ? "page" : undefined}>
            {other.title}
          </a>
        ))}
      </nav>
      {down.length > 0 && (
        <p class="outage" role="status">
          <strong>▲ Not answering: {down.join(", ")}.</strong> This page carries on when the service is back.
          If that takes long, run <code>tundish status</code> on the server.
        </p>
      )}
      <main>
        <ServicesContext.Provider value={{ up, down }}>
          {page ? <page.Component /> : <Empty title="There is no such page">Choose one from the menu.</Empty>}
        </ServicesContext.Provider>
      </main>
    </CallerContext.Provider>
  );
}
