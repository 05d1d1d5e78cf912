import type { JSX } from "preact";
import { useQuery } from "../../../api/hooks";
import { ApiError } from "../../../api/http";
import { modelsOf, routes } from "../../../api/services";
import { listModelNames } from "../../../components/ModelFrame";
import { Loaded, Notice } from "../../../components/Notice";
import { Panel } from "../../../components/Panel";
import { signed } from "../../../format";
import { linkTo } from "../../../shell/route";
import { cardOf, type Decision, isLog, type RouteCard } from "../../route/models";
import type { FoundUnit } from "../messages";
import { squeezed } from "../parts";
import { type Attempt, attempted, Unfit } from "./attempts";
import { visitsOf } from "./Machines";

interface Advice {
  card: RouteCard;
  version: number;
  passed: string[];
  route: string[];
  decisions: Decision[];
}

async function advise(model: string, found: FoundUnit, signal: AbortSignal): Promise<Advice> {
  const { version } = await modelsOf("route").call("getModelVersion", { model }, signal);
  if (!version) throw new ApiError("NOT_FOUND", "it has no live version");
  const card = cardOf(version);
  const { numbers = {}, texts = {} } = found.values ?? {};
  const own = new Set(Object.keys({ ...numbers, ...texts }).map(squeezed));
  const inputs = card.columns
    .filter(({ role }) => role === "ROUTE_COLUMN_ROLE_INPUT")
    .map(({ name }) => name);
  const lacking = inputs.filter((name) => !own.has(squeezed(name)));
  // The service would put typical values in their place, and so advise on another unit.
  if (2 * lacking.length > inputs.length)
    throw new ApiError("INVALID_ARGUMENT", `the unit lacks ${lacking.join(", ")}`);
  const aggregates = new Map(card.plant?.aggregates.map(({ name }) => [squeezed(name), name]));
  const passed = isLog(card)
    ? visitsOf(found).flatMap(({ equipment }) => aggregates.get(squeezed(equipment)) ?? [])
    : [];
  const unit = { numbers, texts: { ...texts, ...Object.fromEntries(lacking.map((name) => [name, ""])) } };
  const answer = await routes.call("recommendRoutes", { model, at: passed.join(">"), units: [unit] }, signal);
  const { route = [], decisions = [], error } = answer.recommendations[0] ?? {};
  if (error) throw new ApiError("INVALID_ARGUMENT", error);
  return { card, version: answer.modelVersion, passed, route, decisions };
}

export function Route({ found }: { found: FoundUnit }): JSX.Element {
  const query = useQuery([found], async (signal) =>
    attempted(await listModelNames("route", "RouteCard", signal), (model) => advise(model, found, signal)),
  );
  return (
    <Panel title="Advised route">
      <Loaded query={query}>
        {(attempts) => (
          <>
            {attempts.map(Advised)}
            <Unfit attempts={attempts} area="route" />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Advised({ model, answer }: Attempt<Advice>): JSX.Element | null {
  if (!answer) return null;
  const { card, passed, route, decisions } = answer;
  return (
    <>
      <p>
        <span class="muted">{passed.map((name) => `${name} → `)}</span>
        <strong>{route.join(" → ") || "It has reached the end."}</strong>
      </p>
      {decisions.map(({ route: next, why, gain, assumed }) =>
        gain === undefined ? (
          <Notice tone="attention">{why}</Notice>
        ) : (
          <details class="small">
            <summary>
              Why {next}: expected gain in {card.outcome} {signed(gain, 2)}
            </summary>
            <p class="rule">{why.replaceAll(" and ", "\nand ")}</p>
            {assumed.length > 0 && <p class="muted">Typical values stand in for {assumed.join(", ")}.</p>}
          </details>
        ),
      )}
      <p class="muted small">
        By version {answer.version} of <a href={linkTo("route/plant", { model })}>{model}</a>, with every line
        open.
      </p>
    </>
  );
}
