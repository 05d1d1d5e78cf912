import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useQuery } from "../api/hooks";
import { type ApiError, choicesIn } from "../api/http";
import { graphs } from "../api/services";
import { nameOf } from "../format";
import { EntityField } from "./EntityField";
import { Form } from "./Fields";
import { Empty } from "./Notice";

interface SearchProps {
  graph: string;
  label: string;
  verb: string;
  /** What the page shows now. */
  current: string;
  onSearch: (words: string) => void;
}

export function EntitySearch({ graph, label, verb, current, onSearch }: SearchProps): JSX.Element {
  const [words, setWords] = useState(current);
  useLayoutEffect(() => setWords(current), [current]);
  return (
    <Form onSubmit={() => onSearch(words.trim())}>
      <EntityField
        graph={graph}
        label={label}
        placeholder="Its name, in your own spelling"
        value={words}
        onChange={setWords}
        onPick={onSearch}
        wide
      />
      <button type="submit" class="primary">
        {verb}
      </button>
    </Form>
  );
}

interface UnknownProps {
  graph: string;
  words: string;
  error: ApiError;
  linkFor: (name: string) => string;
}

/** Whether a call failed because its words fit no entity, or several. */
export const isUnresolved = (error: ApiError | undefined): error is ApiError =>
  error?.status === "NOT_FOUND" || (error?.status === "INVALID_ARGUMENT" && choicesIn(error).length > 1);

/** For such a failure: links to the nearest names. While `graph` is down they come from the message. */
export function UnknownEntity({ graph, words, error, linkFor }: UnknownProps): JSX.Element {
  const search = useQuery([graph, words], (signal) =>
    graphs.call("searchEntities", { graph, query: words, limit: 8 }, signal),
  );
  if (search.error?.status === "NOT_FOUND")
    return <Empty title="No such graph">{search.error.message}</Empty>;
  const several = error.status !== "NOT_FOUND";
  const nearest =
    search.error || several
      ? choicesIn(error).map((name) => ({ name, label: "" }))
      : search.data?.matches.map(({ entity }) => entity);
  return (
    <Empty title={`“${words}” ${several ? "fits several entities" : "is not in this graph"}`}>
      {nearest?.length === 0 && "No name comes near it. Try other words."}
      {nearest && nearest.length > 0 && (
        <>
          <p>{several ? "Choose one:" : "The nearest names are:"}</p>
          <nav class="chips" aria-label="Nearest names">
            {nearest.map((entity) => (
              <a href={linkFor(entity?.name ?? "")}>{nameOf(entity)}</a>
            ))}
          </nav>
        </>
      )}
    </Empty>
  );
}
