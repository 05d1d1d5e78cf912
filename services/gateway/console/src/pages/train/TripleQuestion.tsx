import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../../api/hooks";
import type { Upload } from "../../api/http";
import type { Triple } from "../../api/messages";
import { latestRevision } from "../../api/services";
import { EntityField } from "../../components/EntityField";
import { Form, TextField } from "../../components/Fields";
import { FilePicker, usePickedFile } from "../../components/FilePicker";
import { Loaded } from "../../components/Notice";
import { amend, useRoute } from "../../shell/route";
import { useRelations } from "../explore/Relations";

export const questionText = (query: Triple | undefined): string =>
  [query?.head, query?.relation, query?.tail].map((part) => part || "?").join(" · ");

interface Props<Answer> {
  graph: string;
  hint: string;
  /** With a file, the request has no queries. */
  ask: (
    request: { graph: string; minRevision: number; queries: Triple[] },
    file: Upload | undefined,
    signal: AbortSignal,
  ) => Promise<Answer>;
  children: (answer: Answer) => ComponentChildren;
}

/** Asks what would complete a triple, which the page's link holds, or each row of a file. */
export function TripleQuestion<Answer>({ graph, hint, ask, children }: Props<Answer>): JSX.Element {
  const { head = "", relation = "", tail = "" } = useRoute().parameters;
  const [typed, setTyped] = useState({ head, relation, tail });
  useEffect(() => setTyped({ head, relation, tail }), [head, relation, tail]);
  const file = usePickedFile();
  const [sentVersion, setSentVersion] = useState<number>();
  const relations = useRelations(graph).data?.map(({ name }) => name);
  const asked = file.upload ? sentVersion === file.version : Boolean(head || relation || tail);
  const query = useQuery([graph, head, relation, tail, file.version, asked], async (signal) => {
    if (!asked) return undefined;
    const queries = file.upload ? [] : [{ head, relation, tail }];
    return ask({ graph, minRevision: await latestRevision(graph), queries }, file.upload, signal);
  });
  const submit = (): void => {
    if (file.upload) setSentVersion(file.version);
    else amend(typed);
    query.retry();
  };
  const field = (part: keyof typeof typed) => ({
    value: typed[part],
    onChange: (text: string) => setTyped({ ...typed, [part]: text }),
    wide: true,
  });
  const ready = file.upload ? file.readable : typed.head || typed.relation || typed.tail;
  return (
    <>
      <section class="panel">
        <Form stacked onSubmit={submit}>
          <p class="muted">{hint}</p>
          {!file.upload && (
            <div class="row">
              <EntityField graph={graph} label="Head" {...field("head")} />
              <TextField label="Relation" suggestions={relations} {...field("relation")} />
              <EntityField graph={graph} label="Tail" {...field("tail")} />
            </div>
          )}
          <FilePicker label="Or a file of such rows" picked={file} />
          <div class="row">
            <button type="submit" class="primary" disabled={!ready}>
              Predict
            </button>
          </div>
        </Form>
      </section>
      {asked && <Loaded query={query}>{(answer) => answer && children(answer)}</Loaded>}
    </>
  );
}
