import { ApiError } from "../../api/http";
import { allPages, rules, save } from "../../api/services";
import { decimal } from "../../format";
import type { RuleFilter } from "./messages";

const mostBytes = 60 * 2 ** 20;

/** Saves what `tundish rules export` prints. `filter` names its version, so that all pages are of one. */
export async function exportRules(filter: RuleFilter): Promise<void> {
  const all = await allPages(
    (paging) => rules.call("listRules", { ...filter, ...paging }),
    (page) => page.rules,
  );
  const lines = all
    .filter(({ state }) => state !== "RULE_STATE_OFF" || filter.state === state)
    .map(
      ({ text, confidence, support }) =>
        `${text}  # confidence ${decimal(confidence, 4)}, support ${support}\n`,
    );
  save(
    new Blob(["# Tundish rules, format 1\n", ...lines], { type: "text/plain" }),
    `${filter.graph}-rules.txt`,
  );
}

/** Never empty, since an empty text would start mining instead. */
export async function readRules(file: File): Promise<string> {
  const refusal = (why: string): ApiError => new ApiError("INVALID_ARGUMENT", `${file.name} ${why}.`);
  if (file.size > mostBytes) throw refusal("is past the limit of 60 MiB for rules");
  const bytes = await file.arrayBuffer();
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refusal("is not UTF-8 text. Save it as UTF-8, and choose it again");
  }
  if (!text) throw refusal("is empty");
  return text;
}
