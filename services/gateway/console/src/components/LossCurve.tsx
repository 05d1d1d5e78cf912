import type { JSX } from "preact";
import uPlot from "uplot";
import type { LossPoint } from "../api/messages";
import { decimal } from "../format";
import { axis, type PlotOptions, usePlot, wholeSteps } from "./plot";

const blue = "#1f5f99";

const finite = (number: number | undefined): number | null =>
  Number.isFinite(number) ? Number(number) : null;

/** A plot for each stage of training, since losses of different stages cannot be compared. Scores can. */
export function LossCurve({ points }: { points: LossPoint[] }): JSX.Element | null {
  if (points.length === 0) return null;
  const stages = [...new Set(points.map(({ stage }) => stage))];
  const scores = points.flatMap(({ validationScore }) => finite(validationScore) ?? []);
  const scoreRange: Range | undefined =
    scores.length > 0 ? [Math.min(0, ...scores), Math.max(...scores)] : undefined;
  return (
    <>
      <div class="plots">
        {stages.map((stage) => (
          <StagePlot
            key={stage}
            stage={stage}
            points={points.filter((point) => point.stage === stage)}
            scoreRange={scoreRange}
          />
        ))}
      </div>
      <div class="legend">
        <span class="key-loss">loss by epoch (left)</span>
        {scoreRange && <span class="key-score">validation score (right)</span>}
      </div>
    </>
  );
}

type Range = [number, number];

function optionsFor(scoreRange: Range | undefined): PlotOptions {
  return {
    height: 170,
    scales: {
      x: { time: false },
      score: { auto: false, range: uPlot.rangeNum(...(scoreRange ?? [0, 1]), 0.1, true) },
    },
    series: [
      {},
      { stroke: "#2b3947", width: 2, points: { size: 4 } },
      {
        scale: "score",
        stroke: blue,
        dash: [6, 4],
        width: 2,
        spanGaps: true,
        points: { show: true, size: 4 },
      },
    ],
    axes: [
      { ...axis, size: 24, incrs: wholeSteps },
      { ...axis, size: 44 },
      {
        ...axis,
        size: 44,
        show: scoreRange !== undefined,
        scale: "score",
        side: 1,
        stroke: blue,
        grid: { show: false },
      },
    ],
  };
}

interface StageProps {
  stage: string;
  points: LossPoint[];
  scoreRange?: Range;
}

function StagePlot({ stage, points, scoreRange }: StageProps): JSX.Element {
  const last = points.at(-1);
  const container = usePlot(
    optionsFor(scoreRange),
    [
      points.map(({ epoch }) => epoch),
      points.map(({ loss }) => finite(loss)),
      points.map(({ validationScore }) => finite(validationScore)),
    ],
    [points.length, last?.loss, String(scoreRange)],
  );
  return (
    <figure aria-label={`Loss curve: ${stage}`}>
      <figcaption>
        <strong>{stage}</strong>
        <div class="muted small">
          Epoch {last?.epoch}: loss {decimal(last?.loss)}
          {last?.validationScore !== undefined && `, score ${decimal(last.validationScore)}`}
        </div>
      </figcaption>
      <div ref={container} />
    </figure>
  );
}
