import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../api/hooks";
import { Form } from "./Fields";
import { Failure } from "./Notice";

interface Props {
  title: string;
  /** The text of the button that does the work. */
  verb: string;
  work: () => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
}

/** A form or a question in front of the page. It closes when its work has succeeded. */
export function Dialog({ title, verb, work, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const action = useAction();
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} onClose={onClose} aria-labelledby={id}>
      <Form stacked onSubmit={() => action.run(() => work().then(close))}>
        <h2 id={id}>{title}</h2>
        {children}
        <Failure error={action.error} />
        <div class="row end">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={action.busy}>
            {verb}
          </button>
        </div>
      </Form>
    </dialog>
  );
}
