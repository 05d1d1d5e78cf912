import type { JSX } from "preact";
import { asApiError } from "../../../api/http";
import { linkTo } from "../../../shell/route";

/** No setting ties a unit to a model: each is asked, and answers if the unit has its inputs. */
export interface Attempt<Answer> {
  model: string;
  answer?: Answer;
  reason?: string;
}

const refusals = ["INVALID_ARGUMENT", "NOT_FOUND", "FAILED_PRECONDITION"];

export const attempted = <Answer,>(
  models: string[],
  ask: (model: string) => Promise<Answer>,
): Promise<Attempt<Answer>[]> =>
  Promise.all(
    models.map((model) =>
      ask(model).then(
        (answer) => ({ model, answer }),
        (error) => {
          const { status, message } = asApiError(error);
          if (!refusals.includes(status)) throw error;
          return {
            model,
            reason: message.replace(/^the request /, "the unit ").replace(/\. If a value .*/, ""),
          };
        },
      ),
    ),
  );

/** Why there is no answer, if there is none. */
export function Unfit({
  attempts,
  area,
}: {
  attempts: Attempt<unknown>[];
  area: string;
}): JSX.Element | null {
  if (attempts.some(({ answer }) => answer)) return null;
  return attempts.length === 0 ? (
    <p class="muted">
      There is no {area} model yet. <a href={linkTo(`${area}/train`)}>Train one</a> on columns that units
      have.
    </p>
  ) : (
    <details>
      <summary>No {area} model fits this unit</summary>
      {attempts.map(({ model, reason }) => (
        <p class="muted small">
          <strong>{model}:</strong> {reason}
        </p>
      ))}
    </details>
  );
}
