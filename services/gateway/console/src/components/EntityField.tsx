import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { useQuery } from "../api/hooks";
import { graphs } from "../api/services";
import { nameOf } from "../format";
import type { FieldProps } from "./Fields";

interface Props extends FieldProps<string> {
  graph: string;
  placeholder?: string;
  /** Called, after onChange, when a suggestion is taken. */
  onPick?: (name: string) => void;
}

/** A text field that suggests a graph's entities. Without `graph` it is still a text field. */
export function EntityField({ graph, label, value, onChange, onPick, ...rest }: Props): JSX.Element {
  const id = useId();
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const query = open ? value.trim() : "";
  const { data } = useQuery(
    [graph, query],
    async (signal) => (query ? graphs.call("searchEntities", { graph, query, limit: 8 }, signal) : undefined),
    { delay: 80, keep: true },
  );
  const matches = (query && data?.matches) || [];

  const show = (shown: boolean): void => {
    setOpen(shown);
    setActive(-1);
  };
  const pick = (name: string): void => {
    show(false);
    onChange(name);
    onPick?.(name);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const chosen = matches[active]?.entity;
    if (event.isComposing) return;
    if (event.key === "Enter" && !chosen) show(false);
    if (event.key === "ArrowDown") {
      setOpen(true);
      setActive(Math.min(active + 1, matches.length - 1));
    } else if (event.key === "ArrowUp") setActive(Math.max(active - 1, -1));
    else if (event.key === "Enter" && chosen) pick(chosen.name);
    else if (event.key === "Escape" && matches.length > 0) show(false);
    else return;
    event.preventDefault();
  };

  return (
    <div class={`field ${rest.wide ? "wide" : ""}`}>
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        role="combobox"
        value={value}
        required={rest.required}
        placeholder={rest.placeholder}
        autocomplete="off"
        autocapitalize="off"
        aria-autocomplete="list"
        aria-expanded={matches.length > 0}
        aria-controls={`${id}-list`}
        aria-activedescendant={active >= 0 ? `${id}-${active}` : undefined}
        onInput={(event) => {
          show(true);
          onChange(event.currentTarget.value);
        }}
        onKeyDown={onKeyDown}
        onBlur={() => show(false)}
      />
      <div id={`${id}-list`} class="suggestions" role="listbox" hidden={matches.length === 0}>
        {matches.map(({ entity, matchedText }, index) => (
          <div
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => {
              event.preventDefault();
              pick(entity?.name ?? "");
            }}
          >
            {nameOf(entity)}
            <span class="muted small">{matchedText === nameOf(entity) ? entity?.type : matchedText}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
