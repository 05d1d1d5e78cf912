import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { routes } from "../../api/services";
import { Choices } from "../../components/Choices";
import { NumberField, plainOptions, SelectField } from "../../components/Fields";
import { Loaded, Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { amend, useRoute } from "../../shell/route";
import { DecisionPanel } from "./DecisionPanel";
import { type ForkInput, isLog, type Live, ModelPage } from "./models";
import { PlantPicture } from "./PlantPicture";

export function UnitPage(): JSX.Element {
  return <ModelPage title="One unit">{(live) => <Unit {...live} />}</ModelPage>;
}

/** In the link, for a value that was emptied. One that is not in the link is typical. */
const unknown = "?";

const keyOf = ({ name }: ForkInput): string => `x.${name}`;

function InputField({ input, value }: { input: ForkInput; value: string }): JSX.Element {
  const field = {
    label: input.name,
    value,
    onChange: (text: string): void => amend({ [keyOf(input)]: text || unknown }),
  };
  if (input.levels.length === 0) return <NumberField {...field} placeholder="not known" />;
  return <SelectField {...field} options={[["", "not known"], ...plainOptions(input.levels)]} />;
}

function Unit({ model, card }: Live): JSX.Element {
  const { parameters } = useRoute();
  const fork = card.forks[Number(parameters.fork ?? 0)] ?? card.forks[0];
  const placeOf = ({ column }: ForkInput): number => card.columns.findIndex(({ name }) => name === column);
  const inputs = [...(fork?.inputs ?? [])].sort((one, other) => placeOf(one) - placeOf(other));
  const textOf = (input: ForkInput): string => {
    const given = parameters[keyOf(input)] ?? input.levels[0] ?? String(input.median);
    return given === unknown ? "" : given;
  };
  const texts = Object.fromEntries(inputs.map((input) => [input.name, textOf(input)]));
  const closed = parameters.closed?.split("\n") ?? [];
  const request = {
    model,
    closed,
    at: isLog(card) ? fork?.aggregate : "",
    units: [{ texts: { ...(fork?.path ? { path: fork.path } : {}), ...texts } }],
  };
  const answer = useQuery([request], (signal) => routes.call("recommendRoutes", request, signal), {
    keep: true,
    delay: 100,
  });
  const recommendation = answer.error ? undefined : answer.data?.recommendations[0];
  const choices = [...new Set(card.forks.flatMap((own) => own.routes.map(({ name }) => name)))];
  return (
    <div class="unit-route">
      <div class="stack">
        <Panel title="The unit" note="Typical values, until you change them.">
          {card.forks.length > 1 && fork && (
            <SelectField
              label="It is at the fork"
              value={String(card.forks.indexOf(fork))}
              options={card.forks.map(({ place }, index) => [String(index), place])}
              onChange={(index) => amend({ fork: index })}
            />
          )}
          <div class="controls">
            {inputs.map((input) => (
              <InputField key={input.name} input={input} value={textOf(input)} />
            ))}
          </div>
          <Choices
            label="Closed now"
            all={choices}
            chosen={closed}
            onChange={(names) => amend({ closed: names.join("\n") })}
          />
        </Panel>
        {isLog(card) && (
          <Panel title="On the plant" note="The route is dark.">
            <PlantPicture card={card} route={recommendation?.route ?? []} />
          </Panel>
        )}
      </div>
      <div class="stack">
        <Loaded query={answer}>
          {() =>
            recommendation &&
            (recommendation.error ? (
              <Notice tone="error">{recommendation.error.replace(/^row 1[:,]? /, "")}</Notice>
            ) : (
              <>
                <Panel title="Recommended route" stale={answer.stale}>
                  <p class="whole-route">{recommendation.route.join(" → ") || "It has reached the end."}</p>
                </Panel>
                {recommendation.decisions.map((decision) => (
                  <DecisionPanel card={card} decision={decision} stale={answer.stale} />
                ))}
              </>
            ))
          }
        </Loaded>
      </div>
    </div>
  );
}
