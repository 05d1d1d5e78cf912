import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count } from "../format";

interface Paging {
  pageToken: string;
  /** Of the pages before this one. */
  earlier: string[];
  set: (tokens: string[]) => void;
}

export function usePaging(): Paging {
  const [tokens, set] = useState([""]);
  return { pageToken: tokens.at(-1) ?? "", earlier: tokens.slice(0, -1), set };
}

interface Props {
  paging: Paging;
  next: string;
  /** How many pages there are, if that is known. */
  pages?: number;
}

export function Pager({ paging, next, pages }: Props): JSX.Element | null {
  const { pageToken, earlier, set } = paging;
  if (!next && earlier.length === 0) return null;
  return (
    <div class="row centred">
      <button type="button" disabled={earlier.length === 0} onClick={() => set(earlier)}>
        Previous
      </button>
      <span class="muted">
        Page {earlier.length + 1}
        {pages !== undefined && ` of ${count(pages)}`}
      </span>
      <button type="button" disabled={!next} onClick={() => set([...earlier, pageToken, next])}>
        Next
      </button>
    </div>
  );
}
