import { useEffect, useState } from "preact/hooks";
import type { ColumnReport, Row, RowToSend } from "../../../api/messages";
import { amend, type Parameters, useRoute } from "../../../shell/route";
import { holdsWords } from "../words";

/** The inputs' values as typed, by column. "" is a value that is not known. */
export type Coil = ReadonlyMap<string, string>;

export const typicalCoil = (inputs: ColumnReport[]): Coil =>
  new Map(inputs.map(({ name, levels, median }) => [name, levels[0] ?? String(median ?? "")]));

/** A past coil lacks the constant columns, which then have their one value. */
export function coilOf(inputs: ColumnReport[], { numbers, texts }: Row): Coil {
  const typical = typicalCoil(inputs);
  const given = new Map([
    ...Object.entries(texts),
    ...Object.entries(numbers).map(
      ([name, number]) => [name, Number.isFinite(number) ? String(number) : ""] as const,
    ),
  ]);
  return new Map(
    inputs.map(({ name, needed }) => [name, given.get(name) ?? (needed ? "" : (typical.get(name) ?? ""))]),
  );
}

/** It has no id, so that the answer is not logged. */
export function recordOf(inputs: ColumnReport[], coil: Coil): RowToSend {
  const values = (words: boolean): [string, string][] =>
    inputs.filter((column) => holdsWords(column) === words).map(({ name }) => [name, coil.get(name) ?? ""]);
  return {
    texts: Object.fromEntries(values(true)),
    numbers: Object.fromEntries(
      values(false).map(([name, text]) => [
        name,
        text && Number.isFinite(Number(text)) ? Number(text) : "NaN",
      ]),
    ),
  };
}

/** In a link, "in.C=0.16" gives an input, and "?" one that is not known. */
export const parametersOf = (coil: Coil): Parameters =>
  Object.fromEntries([...coil].map(([name, text]) => [`in.${name}`, text || "?"]));

/** The coil in the page's link. An input that the link does not name has its typical value. */
export function useLinkedCoil(inputs: ColumnReport[]): [Coil, (coil: Coil, from?: string) => void] {
  const { parameters } = useRoute();
  const linked = new Map(
    [...typicalCoil(inputs)].map(([name, typical]) => {
      const text = parameters[`in.${name}`] ?? typical;
      return [name, text === "?" ? "" : text];
    }),
  );
  // Browsers limit how often the address may change, and a slider changes many times a second.
  const [draft, setDraft] = useState<Coil>();
  useEffect(() => {
    if (!draft) return;
    const timer = setTimeout(() => {
      amend(parametersOf(draft));
      setDraft(undefined);
    }, 300);
    return () => clearTimeout(timer);
  }, [draft]);
  return [
    draft ?? linked,
    (coil, from) => {
      if (from !== undefined) amend({ from });
      setDraft(coil);
    },
  ];
}
