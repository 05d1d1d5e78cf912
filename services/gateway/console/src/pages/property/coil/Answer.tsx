import type { JSX } from "preact";
import type { CoilPrediction, Limit, PropertyPrediction } from "../../../api/messages";
import { Notice } from "../../../components/Notice";
import { chance, figure } from "../../../format";
import { linkTo } from "../../../shell/route";
import { Flags } from "../Flags";
import type { Live } from "../ModelPage";
import { Verdict } from "../Verdict";
import { limitText, span } from "../words";

export function Answer({ live, answer }: { live: Pick<Live, "model">; answer: CoilPrediction }): JSX.Element {
  const { conformance, flags, error } = answer;
  if (error) return <Notice tone="error">{error}</Notice>;
  return (
    <>
      {conformance ? (
        <div class="row centred judged">
          <Verdict verdict={conformance.verdict} />
          <div>
            {conformance.probability !== undefined && (
              <div>
                Probability of meeting all limits: <strong>{chance(conformance.probability)}</strong>
              </div>
            )}
            <div class="muted small">Specification: {conformance.specification}</div>
          </div>
        </div>
      ) : (
        <p class="muted small">
          For a verdict,{" "}
          <a href={linkTo("property/specifications", { model: live.model })}>import specifications</a>.
        </p>
      )}
      {answer.properties.map((property) => (
        <Gauge
          property={property}
          limit={conformance?.limits.find(({ target }) => target === property.target)}
        />
      ))}
      {flags.length > 0 && (
        <Notice tone="attention">
          <strong>Outside the training data, so the interval cannot be trusted.</strong>
          <Flags flags={flags.map(({ column, message }) => `${column || "Inputs"}: ${message}`)} />
        </Notice>
      )}
    </>
  );
}

/** The prediction and its interval on a line, with what is beyond the limits shaded. */
function Gauge({ property, limit }: { property: PropertyPrediction; limit?: Limit }): JSX.Element {
  const { target, value = 0, lower = value, upper = value } = property;
  const limits = [limit?.minimum, limit?.maximum].filter((end) => end !== undefined);
  const [least, most] = [Math.min(lower, ...limits), Math.max(upper, ...limits)];
  const margin = 0.2 * (most - least) || 1;
  const share = (length: number): string => `${(100 * length) / (most - least + 2 * margin)}%`;
  const at = (place: number): string => share(place - least + margin);
  const crosses = lower < (limit?.minimum ?? -Infinity) || upper > (limit?.maximum ?? Infinity);
  return (
    <fieldset class="gauge" aria-label={target}>
      <div>
        <div class="muted small">{target}</div>
        <output aria-live="off">{figure(value)}</output>
      </div>
      <div>
        <div class="small">
          90 % interval {span(lower, upper)}
          {limit && (
            <span class={crosses ? "attention-text" : "muted"}>
              {" · "}
              {crosses && "▲ "}limit {limitText(limit)}
            </span>
          )}
        </div>
        <svg aria-hidden="true">
          <rect class="track" width="100%" y="4" height="14" />
          {limit?.minimum !== undefined && (
            <rect class="beyond" width={at(limit.minimum)} y="4" height="14" />
          )}
          {limit?.maximum !== undefined && (
            <rect class="beyond" x={at(limit.maximum)} width="100%" y="4" height="14" />
          )}
          <rect class="likely" x={at(lower)} width={share(upper - lower)} y="8" height="6" rx="3" />
          <circle cx={at(value)} cy="11" r="6" />
          {limits.map((end) => (
            <>
              <line x1={at(end)} x2={at(end)} y2="22" />
              <text x={at(end)} y="33">
                {end}
              </text>
            </>
          ))}
        </svg>
      </div>
    </fieldset>
  );
}
