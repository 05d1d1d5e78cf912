import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useAction } from "../api/hooks";
import type { Upload } from "../api/http";
import { Form } from "./Fields";
import { FilePicker, type PickedFile } from "./FilePicker";
import { Failure, Loading } from "./Notice";
import { Panel } from "./Panel";

interface Props<Answer> {
  title: string;
  note: string;
  /** Of the file's box. */
  label: string;
  verb: string;
  file: PickedFile;
  /** An answer is shown only while this, compared as JSON, and the file stay the same. */
  request: { model: string };
  fields?: ComponentChildren;
  ask: (upload: Upload) => Promise<Answer>;
  download?: (upload: Upload, fileName: string) => Promise<void>;
  children: (answer: Answer) => ComponentChildren;
}

/** Sends a file's rows to a model, shows the answer and offers it as CSV. */
export function FileQuestion<Answer>(props: Props<Answer>): JSX.Element {
  const { file, request, download } = props;
  const [last, setLast] = useState<{ question: string; answer: Answer }>();
  const action = useAction();
  const upload = file.readable;
  const question = JSON.stringify([file.version, request]);
  const ask = async (): Promise<void> => upload && setLast({ question, answer: await props.ask(upload) });
  const shown = last?.question === question ? last : undefined;
  const fileName = `${upload?.file.name.replace(/\.\w+(\.gz)?$/, "")}-${request.model}.csv`;
  return (
    <>
      <Panel title={props.title} note={props.note}>
        <Form stacked onSubmit={() => action.run(ask)}>
          <FilePicker label={props.label} picked={file} />
          {upload && (
            <div class="row">
              {props.fields}
              <button type="submit" class="primary" disabled={action.busy}>
                {props.verb}
              </button>
              {shown && download && (
                <button
                  type="button"
                  disabled={action.busy}
                  onClick={() => action.run(() => download(upload, fileName))}
                >
                  Download CSV
                </button>
              )}
              {action.busy && <Loading>Working…</Loading>}
            </div>
          )}
          <Failure error={action.error} />
        </Form>
      </Panel>
      {shown && props.children(shown.answer)}
    </>
  );
}
