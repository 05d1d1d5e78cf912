import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { decimal } from "../../../format";
import type { Decision, ReviewItem } from "../services";
import type { Deciding } from "./decisions";
import { CorrectDialog, ItemView, itemText } from "./Item";

const accept: Decision = { state: "REVIEW_STATE_ACCEPTED" };
const reject: Decision = { state: "REVIEW_STATE_REJECTED" };

const legend = [
  ["J K", "down, up"],
  ["A", "accept"],
  ["R", "reject"],
  ["S", "accept the other way round"],
  ["E", "correct"],
  ["X", "select"],
  ["*", "select all"],
  ["U", "undo"],
];

interface Props {
  graph: string;
  items: ReviewItem[];
  deciding: Deciding;
}

/** The waiting items. A key acts on the selected ones, or else on the marked one. */
export function Queue({ graph, items, deciding }: Props): JSX.Element {
  const [place, setPlace] = useState(0);
  const [selected, setSelected] = useState<number[]>([]);
  const [correcting, setCorrecting] = useState<ReviewItem>();
  const list = useRef<HTMLUListElement>(null);
  const at = Math.min(place, items.length - 1);
  const marked = items[at];
  const chosen = items.filter(({ id }) => selected.includes(id));

  const decide = (how: Decision, some = chosen.length > 0 ? chosen : items.slice(at, at + 1)): void => {
    deciding.decide(some.map(({ id }) => ({ ...how, id })));
    setSelected(selected.filter((id) => !some.some((item) => item.id === id)));
  };
  const toggle = (id: number): void =>
    setSelected(selected.includes(id) ? selected.filter((other) => other !== id) : [...selected, id]);
  const toggleAll = (): void => setSelected(chosen.length === items.length ? [] : items.map(({ id }) => id));
  const keys: Record<string, () => void> = {
    j: () => setPlace(at + 1),
    k: () => setPlace(Math.max(0, at - 1)),
    a: () => decide(accept),
    r: () => decide(reject),
    s: () => decide({ ...accept, swap: true }),
    e: () => setCorrecting(marked?.triple && marked),
    x: () => marked && toggle(marked.id),
    "*": toggleAll,
    u: deciding.undo,
  };

  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const act = keys[{ ArrowDown: "j", ArrowUp: "k" }[event.key] ?? event.key.toLowerCase()];
      const typing = (event.target as Element).closest(
        "dialog, select, textarea, input:not([type=checkbox])",
      );
      // A key that is held down must not decide what no one has read.
      const held = event.repeat && act !== keys.j && act !== keys.k;
      if (!act || typing || held || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  useLayoutEffect(() => {
    const focus = document.activeElement;
    if (!correcting && (focus === document.body || list.current?.contains(focus) || at > 0))
      list.current?.children[at]?.querySelector("input")?.focus();
  }, [marked?.id, correcting]);

  return (
    <>
      {items.length > 0 && (
        <>
          <div class="row centred">
            <button type="button" onClick={toggleAll}>
              {chosen.length === items.length ? "Select none" : `Select all ${items.length}`}
            </button>
            <button type="button" disabled={chosen.length === 0} onClick={() => decide(accept)}>
              Accept selected
            </button>
            <button type="button" disabled={chosen.length === 0} onClick={() => decide(reject)}>
              Reject selected
            </button>
            <p class="keys muted small">
              {legend.map(([key, does]) => (
                <span>
                  <kbd>{key}</kbd> {does}
                </span>
              ))}
            </p>
          </div>
          <ul class="queue" aria-label="Waiting items" ref={list}>
            {items.map((item, index) => (
              <li key={item.id} aria-current={index === at}>
                <input
                  type="checkbox"
                  aria-label={itemText(item)}
                  checked={selected.includes(item.id)}
                  onChange={() => toggle(item.id)}
                  onFocus={() => setPlace(index)}
                />
                <span class="number muted">{decimal(item.score, 2)}</span>
                <ItemView graph={graph} item={item} />
                <div class="actions">
                  <button type="button" onClick={() => decide(accept, [item])}>
                    Accept
                  </button>
                  <button type="button" onClick={() => decide(reject, [item])}>
                    Reject
                  </button>
                  <button
                    type="button"
                    onClick={() =>
                      item.merge ? decide({ ...accept, swap: true }, [item]) : setCorrecting(item)
                    }
                  >
                    {item.merge ? "Swap" : "Correct"}
                  </button>
                </div>
              </li>
            ))}
          </ul>
        </>
      )}
      {correcting && (
        <CorrectDialog
          graph={graph}
          item={correcting}
          decide={(decision) => deciding.decide([decision])}
          onClose={() => setCorrecting(undefined)}
        />
      )}
    </>
  );
}
