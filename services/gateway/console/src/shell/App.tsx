import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { refreshAll, useQuery } from "../api/hooks";
import { health } from "../api/http";
import { accessOf } from "../api/services";
import { session, signOut } from "../api/session";
import { useStore } from "../api/store";
import { Empty } from "../components/Notice";
import { CallerContext } from "./caller";
import { pages } from "./pages";
import { linkTo, useRoute } from "./route";
import { SignIn } from "./SignIn";

export function App(): JSX.Element {
  const { token, reason } = useStore(session);
  return token ? <Shell key={token} /> : <SignIn reason={reason} />;
}

/** The processes that are up and down. When one returns, the page asks again by itself. */
function useServices(): { up: string[]; down: string[] } {
  const { data, error } = useQuery([], health, { poll: () => 3000, constant: true });
  const named = (serving: boolean): string[] =>
    data?.services.filter((service) => service.serving === serving).map((service) => service.process) ?? [];
  const down = error ? ["gateway"] : named(false);
  const before = useRef(down);
  useEffect(() => {
    if (before.current.some((process) => !down.includes(process))) refreshAll();
    before.current = down;
  });
  return { up: named(true), down };
}

function Shell(): JSX.Element {
  const route = useRoute();
  const page = route.page ? pages.find(({ path }) => path === route.page) : pages[0];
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
        <nav aria-label="Pages">
          {pages.map(({ path, title }) => (
            <a
              href={linkTo(path, { graph: route.parameters.graph })}
              aria-current={path === page?.path ? "page" : undefined}
            >
              {title}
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
      {down.length > 0 && (
        <p class="outage" role="status">
          <strong>▲ Not answering: {down.join(", ")}.</strong> This page carries on when the service is back.
          If that takes long, run <code>tundish status</code> on the server.
        </p>
      )}
      <main>
        {page ? <page.Component /> : <Empty title="There is no such page">Choose one from the menu.</Empty>}
      </main>
    </CallerContext.Provider>
  );
}
