import type { ComponentChildren, JSX } from "preact";
import type { Query } from "../api/hooks";
import type { ApiError } from "../api/http";
import { withControls } from "../format";

const signs = { plain: <span class="info">i</span>, done: "✓", attention: "▲", error: "✕" };

interface NoticeProps {
  tone?: keyof typeof signs;
  children: ComponentChildren;
}

export function Notice({ tone = "plain", children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <span aria-hidden="true">{signs[tone]}</span>
      <div>{children}</div>
    </div>
  );
}

export function Failure({ error, retry }: { error?: ApiError; retry?: () => void }): JSX.Element | null {
  if (!error) return null;
  if (error.status !== "UNAVAILABLE") return <Notice tone="error">{withControls(error.message)}</Notice>;
  return (
    <Notice tone="attention">
      <strong>A service that this needs is not answering.</strong> Try again in a moment.{" "}
      {retry && (
        <button type="button" class="link" onClick={retry}>
          Try now
        </button>
      )}
      <div class="muted small">{error.message}</div>
    </Notice>
  );
}

export function Loading({ children = "Loading…" }: { children?: ComponentChildren }): JSX.Element {
  return (
    <p class="loading" role="status">
      {children}
    </p>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <div>{children}</div>
    </div>
  );
}

interface LoadedProps<T> {
  query: Query<T>;
  children: (data: T) => ComponentChildren;
}

/** A query's answer, or what stands in its way. */
export function Loaded<T>({ query, children }: LoadedProps<T>): JSX.Element {
  return (
    <>
      <Failure error={query.error} retry={query.retry} />
      {query.data !== undefined ? children(query.data) : !query.error && <Loading />}
    </>
  );
}
