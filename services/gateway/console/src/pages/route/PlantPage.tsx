import type { JSX } from "preact";
import { DataTable } from "../../components/DataTable";
import { SelectField } from "../../components/Fields";
import { Notice } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { count, counted, figure, percent } from "../../format";
import { amend, useRoute } from "../../shell/route";
import { Gains } from "./Gains";
import { type Fork, ModelPage, type RouteCard, titleOf } from "./models";
import { layoutOf, PlantPicture } from "./PlantPicture";
import { Tree } from "./Tree";

export function PlantPage(): JSX.Element {
  return <ModelPage title="Plant">{({ card }) => <Plant card={card} />}</ModelPage>;
}

function Plant({ card }: { card: RouteCard }): JSX.Element {
  const fork = card.forks[Number(useRoute().parameters.fork ?? 0)] ?? card.forks[0];
  const open = (name: string): void => {
    const index = card.forks.findIndex(({ aggregate }) => aggregate === name);
    if (index >= 0) amend({ fork: String(index) });
  };
  return (
    <>
      <Gains card={card} />
      <div class={layoutOf(card)}>
        <Flow card={card} onTap={open} />
        {fork && <ForkPanel card={card} fork={fork} />}
      </div>
    </>
  );
}

export function Flow({ card, onTap }: { card: RouteCard; onTap?: (name: string) => void }): JSX.Element {
  const arcs = card.plant?.arcs ?? [];
  const rare = arcs.filter(({ hidden }) => hidden).length;
  return (
    <Panel title="Flow" note="Units on each arc. ◇ fork, ↺ units that come back.">
      <PlantPicture card={card} onTap={onTap} />
      <details>
        <summary>All arcs{rare > 0 && `, with the ${count(rare)} too rare to draw`}</summary>
        <DataTable
          label="Arcs"
          rows={arcs}
          columns={[
            { header: "From", cell: ({ from }) => from },
            { header: "To", cell: ({ to }) => to },
            { header: "Units", kind: "number", cell: ({ units }) => count(units) },
            {
              header: "Kind",
              cell: (arc) =>
                arc.hidden
                  ? "rare"
                  : arc.rework
                    ? "rework"
                    : arc.onReturn
                      ? "on return"
                      : arc.choice && "choice",
            },
          ]}
        />
      </details>
    </Panel>
  );
}

function ForkPanel({ card, fork }: { card: RouteCard; fork: Fork }): JSX.Element {
  const choice = card.forks.length > 1 && (
    <SelectField
      label="Fork"
      hideLabel
      value={String(card.forks.indexOf(fork))}
      options={card.forks.map(({ place }, index) => [String(index), place])}
      onChange={(index) => amend({ fork: index })}
    />
  );
  return (
    <Panel title={choice ? "Fork" : titleOf(fork)} note={counted(fork.units, "unit")} controls={choice}>
      <DataTable
        label="Routes"
        rows={fork.routes}
        columns={[
          { header: "Route", cell: ({ name }) => name },
          { header: "Units", kind: "number", cell: ({ units }) => count(units) },
          {
            header: `Mean ${card.outcome}`,
            kind: "number",
            cell: ({ meanOutcome }) => figure(meanOutcome, 3),
          },
        ]}
      />
      <p class="muted small">A route's mean also reflects the material that it was given.</p>
      {fork.gainShown ? (
        <>
          <h3>Rules, which would send {percent(fork.shareChanged)} of the units another way</h3>
          <Tree fork={fork} />
        </>
      ) : (
        <>
          <Notice tone="attention">Not enough evidence of a gain, so units keep their usual route.</Notice>
          <details>
            <summary>The tree, which is not used</summary>
            <Tree fork={fork} />
          </details>
        </>
      )}
    </Panel>
  );
}
