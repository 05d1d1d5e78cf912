import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { routes } from "../../api/services";
import { Details } from "../../components/DataTable";
import { Loaded } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { RecordOutcomes } from "../../components/RecordOutcomes";
import { RetrainForm } from "../../components/RetrainForm";
import { count, figure, percent, signed } from "../../format";
import { ReaderNotice, useCanEdit } from "../../shell/caller";
import { useRoute } from "../../shell/route";
import { RouteJob } from "./HistoryPage";
import { isLog, type Live, ModelPage } from "./models";

export function FinishedPage(): JSX.Element {
  return <ModelPage title="Finished units">{(live) => <Finished {...live} />}</ModelPage>;
}

function Finished({ model, card }: Live): JSX.Element {
  const query = useQuery([model], (signal) => routes.call("getRouteReport", { model }, signal), {
    poll: () => 10_000,
  });
  const outcomes = card.columns.filter(({ role }) => role === "ROUTE_COLUMN_ROLE_OUTCOME");
  const columns = [card.settings?.route || "route", ...outcomes.map(({ name }) => name)];
  return (
    <>
      <Panel title="How the advice turned out" note="For the latest units that were asked about by id.">
        <Loaded query={query}>
          {({ units, followed, mae, bias, newRows, retrainAfterRows }) => (
            <Details
              items={[
                ["Finished units", count(units)],
                ["Went as advised", percent(followed)],
                [`Mean error of the expected ${card.outcome}`, figure(mae, 3)],
                ["Expected less actual", signed(bias)],
                [
                  "Rows since training",
                  `${count(newRows)}${retrainAfterRows > 0 ? `; it trains again after ${count(retrainAfterRows)}` : ""}`,
                ],
              ]}
            />
          )}
        </Loaded>
      </Panel>
      <ReaderNotice doing="Recording results and training" />
      {useCanEdit() && (
        <div class="halves close">
          <RecordOutcomes
            process="route"
            model={model}
            unit="unit"
            label="Routes taken and their results"
            columns={columns.join(", ")}
          />
          <Panel title="Train again" note="On the history, what is added to it, and the recorded results.">
            <RetrainForm
              process="route"
              model={model}
              label={`${isLog(card) ? "Events of finished units" : "More finished units"} (optional)`}
              start={(request) => routes.call("trainRouteModel", request)}
            />
          </Panel>
        </div>
      )}
      {useRoute().parameters.job && <RouteJob model={model} />}
    </>
  );
}
