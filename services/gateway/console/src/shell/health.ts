import { createContext } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { refreshAll, useQuery } from "../api/hooks";
import { health } from "../api/http";

/** The processes that are up and down. */
export interface Services {
  up: string[];
  down: string[];
}

export const ServicesContext = createContext<Services>({ up: [], down: [] });

/** When a process returns, the page asks again by itself. */
export function useServices(): Services {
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
