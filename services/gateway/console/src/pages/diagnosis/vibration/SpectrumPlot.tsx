import type { JSX } from "preact";
import { useState } from "preact/hooks";
import uPlot from "uplot";
import { Panel } from "../../../components/Panel";
import { axis, usePlot } from "../../../components/plot";
import { figure } from "../../../format";
import type { Spectrum } from "../messages";

type Mark = Spectrum["marks"][number];

/** Lines behind the curve: one at each other mark, and one at each multiple of the chosen one. */
function drawMarks(plot: uPlot, marks: Mark[], chosen: Mark | undefined, multiples: number): void {
  const { ctx, bbox } = plot;
  const line = (hz: number, text: string, colour: string, row: number): void => {
    const x = plot.valToPos(hz, "x", true);
    if (x > bbox.left + bbox.width) return;
    const top = bbox.top - (4 + 13 * row) * uPlot.pxRatio;
    Object.assign(ctx, { strokeStyle: colour, fillStyle: colour });
    ctx.beginPath();
    ctx.moveTo(x, top - 10 * uPlot.pxRatio);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();
    ctx.fillText(text, x + 3 * uPlot.pxRatio, top);
  };
  ctx.save();
  Object.assign(ctx, {
    font: `${12 * uPlot.pxRatio}px system-ui`,
    textAlign: "left",
    textBaseline: "alphabetic",
    lineWidth: uPlot.pxRatio,
  });
  ctx.setLineDash([4 * uPlot.pxRatio, 3 * uPlot.pxRatio]);
  const descending = [...marks].sort((a, b) => b.hz - a.hz);
  descending.forEach((mark, row) => {
    const colour = mark !== chosen ? "#6b7783" : mark.present && marks.length > 1 ? "#8a5200" : "#1f5f99";
    line(mark.hz, marks.length > 1 ? mark.name : "1×", colour, row);
    for (let k = 2; mark === chosen && k <= multiples; k++) line(k * mark.hz, `${k}×`, colour, row);
  });
  ctx.restore();
}

interface Props {
  title: string;
  spectrum: Spectrum;
  multiples: number;
}

export function SpectrumPlot({ title, spectrum, multiples }: Props): JSX.Element {
  const { marks, values, stepHz, unit } = spectrum;
  const [name, choose] = useState<string>();
  const chosen = marks.find((mark) => mark.name === name) ?? marks.find(({ present }) => present) ?? marks[0];
  const container = usePlot(
    {
      height: 260 + 13 * marks.length,
      padding: [8 + 13 * marks.length, 24, 0, 0],
      scales: { x: { time: false }, y: { range: (_, __, most) => [0, 1.05 * most] } },
      series: [{}, { stroke: "#2b3947", width: 1.25 }],
      axes: [
        { ...axis, grid: { show: false }, label: "Hz", size: 24, labelSize: 18 },
        { ...axis, label: unit, size: 52 },
      ],
      hooks: { drawAxes: [(plot) => drawMarks(plot, marks, chosen, multiples)] },
    },
    [values.map((_, index) => index * stepHz), values],
    [spectrum, chosen],
  );
  const chooser = marks.length > 1 && (
    <div class="row toggles">
      {marks.map((mark) => (
        <button type="button" aria-pressed={mark === chosen} onClick={() => choose(mark.name)}>
          {mark.present && "▲ "}
          {mark.name}, {figure(mark.hz)} Hz
        </button>
      ))}
    </div>
  );
  return (
    <Panel title={title} note={!chooser && `${chosen?.name}: ${figure(chosen?.hz)} Hz`} controls={chooser}>
      <figure class="scatter" aria-label={title}>
        <div ref={container} />
      </figure>
    </Panel>
  );
}
