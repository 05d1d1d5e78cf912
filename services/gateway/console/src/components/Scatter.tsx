import type { ComponentChildren, JSX } from "preact";
import uPlot from "uplot";
import { axis, usePlot, wholeSteps } from "./plot";

export interface Point {
  x: number;
  y: number;
  /** From 0. Each has a shape and a colour of its own. */
  kind?: number;
}

// No amber or red, which are kept for what needs attention.
const colours = ["#2b3947", "#3b82c4", "#2f8f83", "#8468b5", "#7d8894"];
const shapes = ["●", "▲", "■", "◆", "✚", "▼", "✖", "★"];
const colourOf = (kind: number): string => colours[kind % colours.length] ?? "";
const shapeOf = (kind: number): string => shapes[kind % shapes.length] ?? "";

/** The mark of a kind of point, for legends and tables. */
export const Mark = ({ kind }: { kind: number }): JSX.Element => (
  <span class="mark" aria-hidden="true" style={{ color: colourOf(kind) }}>
    {shapeOf(kind)}
  </span>
);

interface Props {
  title: string;
  x: string;
  y: string;
  points: Point[];
  /** Drawn through their points, without marks. They do not widen the plot. */
  lines?: { through: Point[]; dashed?: boolean }[];
  height?: number;
  /** "same": both axes span the same values. "count": x is a whole number. */
  scale?: "same" | "count";
  /** The legend. */
  children?: ComponentChildren;
}

function rangeOf(values: number[]): [number, number] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = 0.05 * (most - least || 1);
  return [least - margin, most + margin];
}

export function Scatter({
  title,
  x,
  y,
  points,
  lines = [],
  height = 340,
  scale,
  children,
}: Props): JSX.Element {
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  const xRange = rangeOf(scale === "same" ? [...xs, ...ys] : xs);
  const yRange = scale === "same" ? xRange : rangeOf(ys);

  const draw = (plot: uPlot): void => {
    const { ctx, bbox } = plot;
    const place = (point: Point): [number, number] => [
      plot.valToPos(point.x, "x", true),
      plot.valToPos(point.y, "y", true),
    ];
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.clip();
    Object.assign(ctx, {
      strokeStyle: "#55616d",
      lineWidth: uPlot.pxRatio,
      textAlign: "center",
      textBaseline: "middle",
    });
    for (const { through, dashed } of lines) {
      ctx.beginPath();
      ctx.setLineDash(dashed ? [5 * uPlot.pxRatio, 4 * uPlot.pxRatio] : []);
      for (const point of through) ctx.lineTo(...place(point));
      ctx.stroke();
    }
    const crowded = points.length > 100;
    Object.assign(ctx, {
      font: `${(crowded ? 8 : 12) * uPlot.pxRatio}px sans-serif`,
      globalAlpha: crowded ? 0.65 : 1,
    });
    for (const point of points) {
      ctx.fillStyle = colourOf(point.kind ?? 0);
      ctx.fillText(shapeOf(point.kind ?? 0), ...place(point));
    }
    ctx.restore();
  };
  const labelled = { ...axis, labelFont: "13px system-ui, sans-serif", labelSize: 20 };
  const container = usePlot(
    {
      height,
      scales: { x: { time: false, range: xRange }, y: { range: yRange } },
      series: [{}, { paths: () => null, points: { show: false } }],
      axes: [
        { ...labelled, label: x, size: 26, ...(scale === "count" && { incrs: wholeSteps, space: 24 }) },
        { ...labelled, label: y, size: 54 },
      ],
      hooks: { draw: [draw] },
    },
    [xRange, yRange],
    [JSON.stringify([x, y, points, lines])],
  );
  return (
    <figure class="scatter" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
      </figcaption>
      <div ref={container} />
      <div class="legend">{children}</div>
    </figure>
  );
}
