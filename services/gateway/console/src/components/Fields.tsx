import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId } from "preact/hooks";

interface FormProps {
  onSubmit: () => void;
  /** Fields below one another, not in a row. */
  stacked?: boolean;
  children: ComponentChildren;
}

export function Form({ onSubmit, stacked, children }: FormProps): JSX.Element {
  return (
    <form
      class={stacked ? "stack" : "row"}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

export interface FieldProps<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
  required?: boolean;
  wide?: boolean;
}

interface TextProps extends FieldProps<string> {
  type?: "password" | "number" | "datetime-local";
  /** Takes the focus when it appears, unless that would bring up a tablet's keyboard. */
  focused?: boolean;
  /** Of a number. */
  step?: number | "any";
  /** The number may be negative. */
  signed?: boolean;
  hideLabel?: boolean;
  placeholder?: string;
  suggestions?: string[];
}

export function TextField({
  label,
  onChange,
  wide,
  suggestions,
  type,
  signed,
  hideLabel,
  focused,
  ...input
}: TextProps): JSX.Element {
  const id = useId();
  useEffect(() => {
    if (focused && matchMedia("(pointer: fine)").matches)
      document.getElementById(id)?.focus({ preventScroll: true });
  }, [focused, id]);
  return (
    <div class={`field ${wide ? "wide" : ""}`}>
      <label for={id} class={hideLabel ? "unseen" : ""}>
        {label}
      </label>
      <input
        {...input}
        {...({ type: type ?? "text" } as { type: "text" })}
        id={id}
        min={type === "number" && !signed ? 0 : undefined}
        list={suggestions && `${id}-list`}
        autocomplete="off"
        autocapitalize="off"
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((text) => (
            <option value={text} />
          ))}
        </datalist>
      )}
    </div>
  );
}

/** Any number, or none. */
export const NumberField = (props: Omit<TextProps, "type" | "step" | "signed">): JSX.Element => (
  <TextField {...props} type="number" step="any" signed />
);

/** What a NumberField holds. */
export const numberIn = (text: string | undefined): number | undefined => (text ? Number(text) : undefined);

/** For a SelectField whose values are their own texts. */
export const plainOptions = (names: string[]): [string, string][] => names.map((name) => [name, name]);

export function LinesField({ label, value, onChange }: FieldProps<string>): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea id={id} rows={3} value={value} onInput={(event) => onChange(event.currentTarget.value)} />
    </div>
  );
}

interface SelectProps<T> extends FieldProps<T> {
  /** Values with their texts. */
  options: [string, string][];
  /** In a table, whose header says it. */
  hideLabel?: boolean;
  disabled?: boolean;
}

export function SelectField<T extends string>(props: SelectProps<T>): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={props.hideLabel ? "unseen" : ""}>
        {props.label}
      </label>
      <select
        id={id}
        value={props.value}
        required={props.required}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.value as T)}
      >
        {props.options.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </div>
  );
}

export function CheckField({ label, value, onChange }: FieldProps<boolean>): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
