import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

export type PlotOptions = Omit<uPlot.Options, "width">;

export const axis: uPlot.Axis = {
  stroke: "#4d5966",
  grid: { stroke: "#e6e9ec", width: 1 },
  ticks: { show: false },
};

/** For an axis that counts. */
export const wholeSteps = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000];

/** A still plot as wide as the element that gets the result. It is drawn again when `changes` change. */
export function usePlot(
  options: PlotOptions,
  data: uPlot.AlignedData,
  changes: unknown[],
): RefObject<HTMLDivElement | null> {
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = container.current;
    if (!element) return;
    const still = { cursor: { show: false }, legend: { show: false } };
    const plot = new uPlot({ ...still, ...options, width: element.clientWidth }, data, element);
    const resizes = new ResizeObserver(() =>
      plot.setSize({ width: element.clientWidth, height: options.height }),
    );
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      plot.destroy();
    };
  }, changes);
  return container;
}
