import { useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, asApiError } from "./http";
import { Store, useStore } from "./store";

const changes = new Store(0);

/** Makes every query on the page ask again, after a write or a service's return. */
export const refreshAll = (): void => changes.set(changes.value + 1);

export interface Query<T> {
  /** The last answer for these inputs. It stays while the query is asked again. */
  data?: T;
  error?: ApiError;
  /** With `keep`: the answer is still that to earlier inputs. */
  stale: boolean;
  retry: () => void;
}

interface QueryOptions<T> {
  /** Milliseconds until it is asked again, or nothing to stop. */
  poll?: (data: T | undefined) => number | undefined;
  /** Milliseconds to wait first, so that typing does not ask at every key. */
  delay?: number;
  /** Show the answer to the previous inputs until the new one comes. */
  keep?: boolean;
  /** No write changes the answer. */
  constant?: boolean;
}

/** Loads whenever `inputs`, compared as JSON, change. Answers to earlier inputs are dropped. */
export function useQuery<T>(
  inputs: unknown[],
  load: (signal: AbortSignal) => Promise<T>,
  options: QueryOptions<T> = {},
): Query<T> {
  const key = JSON.stringify(inputs);
  const change = useStore(changes);
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ key?: string; data?: T; error?: ApiError }>({});

  // The key stands for everything that `load` reads.
  useEffect(() => {
    const abort = new AbortController();
    const ask = async (): Promise<void> => {
      const result: { data?: T; error?: ApiError } = await load(abort.signal).then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error: asApiError(error) }),
      );
      if (abort.signal.aborted) return;
      const outage = result.error?.status === "UNAVAILABLE";
      setState((last) => ({ ...(outage && last.key === key ? last : {}), ...result, key }));
      const pause = result.error && !outage ? undefined : options.poll?.(result.data);
      if (pause !== undefined) timer = setTimeout(ask, pause);
    };
    let timer = setTimeout(ask, options.delay ?? 0);
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [key, attempt, options.constant ? 0 : change]);

  const shown = state.key === key || options.keep ? state : {};
  return {
    data: shown.data,
    error: shown.error,
    stale: state.key !== key,
    retry: () => setAttempt(attempt + 1),
  };
}

interface Action {
  busy: boolean;
  error?: ApiError;
  /** Does nothing while an earlier run is busy. After success, the page's queries ask again. */
  run: (work: () => Promise<unknown>) => void;
  clear: () => void;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: ApiError }>({ busy: false });
  const running = useRef(false);
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
      refreshAll();
    } catch (error) {
      setState({ busy: false, error: asApiError(error) });
    }
    running.current = false;
  };
  return { ...state, run, clear: () => setState({ busy: running.current }) };
}
