import { nullIfNotFound } from "../../api/http";
import { datasetsOf, properties } from "../../api/services";
import { figure } from "../../format";
import { shift } from "../property/lab/LiveError";
import { listModels } from "../property/ModelPage";

export const answersLookedAt = 200;

// An error counts as grown from this many lab results on, and at this multiple of what the card promises.
const leastResults = 30;
const grown = 1.5;

interface CoilAtRisk {
  model: string;
  id: string;
  verdict: string;
  time: string;
}

/** Blocked ones first, then the newest. */
export async function listCoilsAtRisk(signal: AbortSignal): Promise<CoilAtRisk[]> {
  const lists = await Promise.all(
    (await listModels(signal)).map(async (model) => {
      const { answers } = await datasetsOf("property").call(
        "listAnswers",
        { model, pageSize: answersLookedAt },
        signal,
      );
      return answers.flatMap(({ inputs, answer, outcome, time = "" }) => {
        const { id = "" } = inputs ?? {};
        const { verdict = "pass" } = answer?.texts ?? {};
        return verdict === "pass" || outcome ? [] : [{ model, id, verdict, time }];
      });
    }),
  );
  return lists
    .flat()
    .sort((one, other) => one.verdict.localeCompare(other.verdict) || other.time.localeCompare(one.time));
}

export async function listDrift(signal: AbortSignal): Promise<{ model: string; findings: string[] }[]> {
  const reports = await Promise.all(
    (await listModels(signal)).map(async (model) => {
      const { drift = [], errors = [] } =
        (await properties.call("getLiveReport", { model }, signal).catch(nullIfNotFound)) ?? {};
      const shifted = drift.filter(({ index }) => index > shift).map(({ input }) => input);
      const findings = errors
        .filter(({ outcomes, mae = 0, expectedMae }) => outcomes >= leastResults && mae > grown * expectedMae)
        .map(
          ({ target, mae, expectedMae }) =>
            `${target} errs by ${figure(mae, 3)}, not ${figure(expectedMae, 3)}`,
        );
      if (shifted.length > 0) findings.push(`Inputs have shifted: ${shifted.join(", ")}`);
      return { model, findings };
    }),
  );
  return reports.filter(({ findings }) => findings.length > 0);
}
