import type { JSX } from "preact";
import { axis, usePlot } from "../../../components/plot";

type Values = (number | undefined)[];

interface Props {
  title: string;
  remark?: string;
  clock: string;
  dated: boolean;
  times: number[];
  lines: { name?: string; values: Values }[];
  dots?: Values;
  /** A large plot from 0 to 100. */
  tall?: boolean;
}

/** As the classes key-0 to key-2 draw them. */
const styles = [
  { stroke: "#2b3947", dash: [] },
  { stroke: "#1f5f99", dash: [8, 4] },
  { stroke: "#6b7783", dash: [2, 3] },
];

const gapped = (values: Values): (number | null)[] =>
  values.map((value) => (Number.isFinite(value) ? Number(value) : null));

export function TrendPlot({ title, remark, clock, dated, times, lines, dots, tall }: Props): JSX.Element {
  const drawn = lines.slice(0, styles.length);
  const container = usePlot(
    {
      height: tall ? 260 : 170,
      scales: { x: { time: dated }, y: tall ? { range: [0, 100] } : {} },
      series: [
        {},
        { paths: () => null, points: { show: true, size: 3, width: 0, fill: "#9aa5b0" } },
        ...drawn.map((_, index) => ({ ...styles[index], width: 2, points: { show: times.length === 1 } })),
      ],
      axes: [dated ? axis : { ...axis, size: 24, label: clock, labelSize: 18 }, axis],
    },
    [times, gapped(dots ?? times.map(() => undefined)), ...drawn.map(({ values }) => gapped(values))],
    [JSON.stringify([times, drawn])],
  );
  return (
    <figure aria-label={title}>
      <figcaption>
        <strong>{title}</strong>
        <div class="muted small">{remark}</div>
      </figcaption>
      <div ref={container} />
      <div class="legend">
        {drawn.map(({ name }, index) => name && <span class={`key-${index}`}>{name}</span>)}
      </div>
    </figure>
  );
}
