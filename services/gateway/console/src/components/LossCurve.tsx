import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import type { LossPoint } from "../api/messages";

const height = 220;
const axis: uPlot.Axis = { stroke: "#4d5966", grid: { stroke: "#e6e9ec", width: 1 }, ticks: { show: false } };

/** A plot for each stage of training, since losses of different stages cannot be compared. */
export function LossCurve({ points }: { points: LossPoint[] }): JSX.Element {
  const stages = [...new Set(points.map(({ stage }) => stage))];
  return (
    <div class="plots">
      {stages.map((stage) => (
        <StagePlot key={stage} stage={stage} points={points.filter((point) => point.stage === stage)} />
      ))}
    </div>
  );
}

function optionsFor(width: number, scored: boolean): uPlot.Options {
  const value = (_: uPlot, number: number | null): string => number?.toPrecision(4) ?? "–";
  const score: uPlot.Series = {
    label: "Validation score (dashed, right)",
    scale: "score",
    stroke: "#1f5f99",
    dash: [6, 4],
    width: 2,
    spanGaps: true,
    points: { show: true, size: 6 },
    value,
  };
  return {
    width,
    height,
    scales: { x: { time: false } },
    cursor: { drag: { x: false }, y: false },
    series: [
      { label: "Epoch" },
      { label: "Loss", stroke: "#2b3947", width: 2, value },
      ...(scored ? [score] : []),
    ],
    axes: [
      { ...axis, size: 30, incrs: [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000] },
      axis,
      ...(scored ? [{ ...axis, scale: "score", side: 1, stroke: "#1f5f99", grid: { show: false } }] : []),
    ],
  };
}

function StagePlot({ stage, points }: { stage: string; points: LossPoint[] }): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const scored = points.some(({ validationScore }) => validationScore !== undefined);

  useEffect(() => {
    const element = container.current;
    if (!element) return;
    const made = new uPlot(optionsFor(element.clientWidth, scored), undefined, element);
    plot.current = made;
    const resizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height }));
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      made.destroy();
    };
  }, [scored]);

  useEffect(() => {
    const finite = (number: number | undefined): number | null =>
      Number.isFinite(number) ? Number(number) : null;
    const scores = scored ? [points.map(({ validationScore }) => finite(validationScore))] : [];
    plot.current?.setData([
      points.map(({ epoch }) => epoch),
      points.map(({ loss }) => finite(loss)),
      ...scores,
    ]);
  }, [points, scored]);

  return (
    <figure aria-label={`Loss curve: ${stage}`}>
      <figcaption>Loss by epoch{stage && `: ${stage}`}</figcaption>
      <div ref={container} />
    </figure>
  );
}
