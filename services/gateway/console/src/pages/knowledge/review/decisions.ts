import { useRef, useState } from "preact/hooks";
import { refreshAll } from "../../../api/hooks";
import { type ApiError, asApiError } from "../../../api/http";
import { graphs } from "../../../api/services";
import { type Decision, review } from "../services";

interface Made {
  revision: number;
  ids: number[];
  accepted: boolean;
}

export interface Deciding {
  /** Items that were decided here, which the list may still hold. */
  gone: number[];
  last?: Made;
  error?: ApiError;
  decide: (decisions: Decision[]) => void;
  /** Takes back the last decision that has not been taken back. */
  undo: () => void;
}

/** Decisions leave the list at once and go to the service in order, so that no key has to wait for it. */
export function useDeciding(graph: string): Deciding {
  const [gone, setGone] = useState<number[]>([]);
  const [last, setLast] = useState<Made>();
  const [error, setError] = useState<ApiError>();
  const made = useRef<Made[]>([]);
  const line = useRef(Promise.resolve());
  const bringBack = (ids: number[]): void => setGone((all) => all.filter((id) => !ids.includes(id)));
  const enqueue = (work: () => Promise<void>, failed?: () => void): void => {
    setError(undefined);
    line.current = line.current
      .then(work)
      .catch((failure) => {
        failed?.();
        setError(asApiError(failure));
      })
      .then(() => {
        setLast(made.current.at(-1));
        refreshAll();
      });
  };
  const decide = (decisions: Decision[]): void => {
    const ids = decisions.map(({ id = 0 }) => id);
    if (ids.length === 0) return;
    setGone((all) => [...all, ...ids]);
    enqueue(
      async () => {
        const { revision, accepted } = await review.call("decideReviewItems", { graph, decisions });
        made.current.push({ revision, ids, accepted: accepted > 0 });
      },
      () => bringBack(ids),
    );
  };
  const undo = (): void =>
    enqueue(async () => {
      const latest = made.current.pop();
      if (!latest) return;
      await graphs.call("undoRevision", { graph, revision: latest.revision });
      bringBack(latest.ids);
    });
  return { gone, last, error, decide, undo };
}
