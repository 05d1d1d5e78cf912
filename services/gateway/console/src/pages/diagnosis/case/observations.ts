import type { RowToSend } from "../../../api/messages";
import { amend, type Parameters } from "../../../shell/route";
import type { Catalogue } from "../messages";

/** What has been observed, by sign or measurement point. */
export type Observations = ReadonlyMap<string, string>;

// In a link, "s.NAME=present" gives a sign and "s.NAME=82" a reading.
const prefix = "s.";

export const parametersOf = (observations: Iterable<[string, string]>): Parameters =>
  Object.fromEntries([...observations].map(([name, value]) => [prefix + name, value]));

/** Those of the link that the catalogue has, under their own names, and the names of the others. */
export function linkedObservations(
  parameters: Parameters,
  catalogue: Catalogue,
): { known: Observations; unknown: string[] } {
  const names = new Map(
    [...catalogue.signs, ...catalogue.points].flatMap(({ name, aliases }) =>
      [...aliases, name].map((alias) => [alias.toLowerCase(), name] as const),
    ),
  );
  const exact = new Set([...catalogue.signs, ...catalogue.points].map(({ name }) => name));
  const known = new Map<string, string>();
  const unknown: string[] = [];
  for (const [key, value = ""] of Object.entries(parameters)) {
    if (!key.startsWith(prefix)) continue;
    const given = key.slice(prefix.length);
    const name = exact.has(given) ? given : names.get(given.toLowerCase());
    if (name === undefined) unknown.push(given);
    else known.set(name, value);
  }
  return { known, unknown };
}

/** Makes the link hold these observations and no others. */
export function replaceObservations(parameters: Parameters, observations: Observations): void {
  const old = Object.keys(parameters).filter((key) => key.startsWith(prefix));
  amend({ ...Object.fromEntries(old.map((key) => [key, ""])), ...parametersOf(observations) });
}

export function recordOf(catalogue: Catalogue, observations: Observations): RowToSend {
  const readings = new Set(
    [...catalogue.points, ...catalogue.signs.filter(({ kind }) => kind === "SIGN_KIND_READING")].map(
      ({ name }) => name,
    ),
  );
  const isNumber = ([name, value]: [string, string]): boolean =>
    readings.has(name) && Number.isFinite(Number(value));
  const all = [...observations];
  return {
    numbers: Object.fromEntries(all.filter(isNumber).map(([name, value]) => [name, Number(value)])),
    texts: Object.fromEntries(all.filter((entry) => !isNumber(entry))),
  };
}
