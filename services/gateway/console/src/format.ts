import type { EntityRef, RelationRole, Source } from "./api/messages";

const locale = "en-GB";

export const count = (value: number): string => value.toLocaleString(locale);

/** "1 fact", "2 facts". */
export const counted = (value: number, singular: string, plural = `${singular}s`): string =>
  `${count(value)} ${value === 1 ? singular : plural}`;

/** Missing is not zero. */
export const decimal = (value: number | undefined, digits = 3): string =>
  value === undefined ? "–" : Number(value).toFixed(digits);

/** In a unit that is not known here: four significant digits, but all of a whole number. */
export function figure(value: number | undefined, digits = 4): string {
  if (value === undefined || !Number.isFinite(Number(value))) return "–";
  return String(
    Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)),
  ).replace("-", "−");
}

export const signed = (value: number | undefined, digits = 3): string =>
  `${value !== undefined && value > 0 ? "+" : ""}${figure(value, digits)}`;

export const percent = (share: number | undefined): string =>
  share === undefined ? "–" : `${(100 * share).toFixed(1)}\u00a0%`;

/** Rounded down, so that it never seems to reach a threshold that it misses, and never certain. */
export function chance(probability: number | undefined): string {
  if (probability === undefined) return "–";
  if (probability > 0.999) return "over 99.9\u00a0%";
  return probability < 0.001 ? "under 0.1\u00a0%" : percent(Math.floor(probability * 1000) / 1000);
}

export const when = (time: string | undefined): string =>
  time ? new Date(time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }) : "";

export function duration(seconds: number): string {
  return seconds < 120 ? `${seconds.toFixed(seconds < 10 ? 1 : 0)} s` : `${(seconds / 60).toFixed(0)} min`;
}

export function size(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const nameOf = (entity: EntityRef | undefined): string => entity?.label || entity?.name || "";

export const sourceText = (source: Source): string =>
  source.file ? `${source.file} row\u00a0${source.row}` : `${source.author}, ${when(source.time)}`;

/** "hits_at_10" as "Hits@10". A name in several words may hold a column's, and stays as it is. */
export const scoreName = (name: string): string =>
  name.includes(" ")
    ? name
    : name
        .replace("hits_at_", "Hits@")
        .replaceAll("_", " ")
        .replace(/\bmrr\b/, "MRR");

const controls: Record<string, string> = {
  "--encoding": "“Encoding”",
  "--delimiter": "“Delimiter”",
  "--sheet": "“Sheet”",
  "--columns": "“Column names”",
  "--layout": "“Rows hold”",
  "--link": "the link",
  "--replace": "“Earlier import to replace”",
  "--valid": "“Validation file”",
  "--rounds 0": "“Rounds” set to 0",
  "--target": "“Predict”",
  "--group": "“Heats”",
  "--ignore": "the role “left out”",
  "--input": "“confirm as an input” for",
  "--reject": "“Marks a reject”,",
  "--role": "“Role”",
  "--role COLUMN=grade": "“Role” set to grade for its column",
  "--confirm": "“confirm as an input”",
  "--healthy": "“Healthy value”",
  "--blank-is-absent": "“An empty tick means absent”",
  "--meaning": "“Measures”",
  "--meaning COLUMN=thickness": "“Measures” set to thickness for its column",
  "--id": "“Column of coil ids”",
};

/** A service's message, naming the console's controls where it names the command line's flags. */
export const withControls = (message: string): string =>
  message.replace(/"(?:[^"\\]|\\.)*"|--[a-z-]+(?: COLUMN=[a-z]+| 0\b)?/g, (part) => controls[part] ?? part);

export const roleNames = {
  RELATION_ROLE_CAUSE_TO_EFFECT: "Head causes tail",
  RELATION_ROLE_EFFECT_TO_CAUSE: "Head is caused by tail",
  RELATION_ROLE_REMEDY: "Head is cured by tail",
  RELATION_ROLE_REMEDY_FOR: "Head cures tail",
  RELATION_ROLE_DESCRIPTION: "Describes the head",
} satisfies Partial<Record<RelationRole, string>>;
