import { Store, useStore } from "../api/store";

export type Parameters = Record<string, string | undefined>;

export interface Route {
  page: string;
  parameters: Parameters;
}

const hash = new Store(location.hash);
addEventListener("hashchange", () => hash.set(location.hash));

function parse(text: string): Route {
  const [, page = "", query = ""] = /^#\/([^?]*)\??(.*)$/.exec(text) ?? [];
  return { page, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** The address after the "#", such as #/causes?graph=casting, holds all that a link to a page needs. */
export const useRoute = (): Route => parse(useStore(hash));

export function linkTo(page: string, parameters: Parameters = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (value) query.set(name, value);
  return `#/${page}${query.size > 0 ? `?${query}` : ""}`;
}

export function go(page: string, parameters: Parameters): void {
  location.hash = linkTo(page, parameters);
}

/** Changes some of the page's parameters, without a step in the browser's history. */
export function amend(parameters: Parameters): void {
  const route = parse(location.hash);
  history.replaceState(null, "", linkTo(route.page, { ...route.parameters, ...parameters }));
  hash.set(location.hash);
}
