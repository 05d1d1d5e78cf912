import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { LossPoint } from "../api/messages";
import { decimal } from "../format";

const height = 170;
const blue = "#1f5f99";
const axis: uPlot.Axis = { stroke: "#4d5966", grid: { stroke: "#e6e9ec", width: 1 }, ticks: { show: false } };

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

function optionsFor(width: number, scoreRange: Range | undefined): uPlot.Options {
  return {
    width,
    height,
    scales: {
      x: { time: false },
      score: { auto: false, range: uPlot.rangeNum(...(scoreRange ?? [0, 1]), 0.1, true) },
    },
    cursor: { show: false },
    legend: { show: false },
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
      { ...axis, size: 24, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000] },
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
  const container = useRef<HTMLDivElement>(null);
  const last = points.at(-1);

  useEffect(() => {
    const element = container.current;
    if (!element) return;
    const data: uPlot.AlignedData = [
      points.map(({ epoch }) => epoch),
      points.map(({ loss }) => finite(loss)),
      points.map(({ validationScore }) => finite(validationScore)),
    ];
    const plot = new uPlot(optionsFor(element.clientWidth, scoreRange), data, element);
    const resizes = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height }));
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      plot.destroy();
    };
  }, [points.length, last?.loss, String(scoreRange)]);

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
