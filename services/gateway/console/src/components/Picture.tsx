import cytoscape from "cytoscape";
import dagre from "cytoscape-dagre";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Drawing, elementsOf } from "./drawing";

cytoscape.use(dagre);

const ink = "#1d2630";
const line = "#6b7783";
const amber = "#8a5200";
const margin = 20;

const style: cytoscape.StylesheetJson = [
  {
    selector: "node",
    style: {
      label: "data(label)",
      shape: "round-rectangle",
      width: "data(width)",
      height: "data(height)",
      color: ink,
      "background-color": "#fff",
      "border-color": line,
      "border-width": 1,
      "font-family": "system-ui, sans-serif",
      "font-size": 13,
      "line-height": 1.2,
      "text-valign": "center",
      "text-wrap": "wrap",
    },
  },
  { selector: "node.focus", style: { "background-color": "#2b3947", "border-width": 0, color: "#fff" } },
  { selector: "node.root", style: { "background-color": "#dfe4e9", "border-color": ink, "border-width": 2 } },
  {
    selector: "node.inferred",
    style: {
      "background-color": "#fff6e5",
      "border-color": amber,
      "border-style": "dashed",
      "border-width": 2,
    },
  },
  {
    selector: "edge",
    style: {
      label: "data(label)",
      width: 1.5,
      color: "#4d5966",
      "curve-style": "bezier",
      "line-color": line,
      "target-arrow-color": line,
      "target-arrow-shape": "triangle",
      "font-family": "system-ui, sans-serif",
      "font-size": 11,
      "text-background-color": "#f7f8f9",
      "text-background-opacity": 1,
      "text-background-padding": "2px",
    },
  },
  {
    selector: "edge.inferred",
    style: { "line-style": "dashed", "line-color": amber, "target-arrow-color": amber },
  },
  {
    selector: "edge.inferred.column",
    style: {
      "curve-style": "segments",
      "edge-distances": "node-position",
      "segment-weights": [0, 1],
      "segment-distances": (edge: cytoscape.EdgeSingular) => [edge.data("detour"), edge.data("detour")],
    },
  },
  {
    selector: "edge.in, edge.out",
    style: {
      label: "",
      "curve-style": "taxi",
      "taxi-direction": "rightward",
      "taxi-turn-min-distance": 1,
      "edge-distances": "intersection",
    },
  },
  {
    selector: "edge.in",
    style: {
      "taxi-turn": "-20px",
      "source-label": "data(label)",
      "source-text-offset": (edge: cytoscape.EdgeSingular) => edge.data("offset"),
    },
  },
  {
    selector: "edge.out",
    style: {
      "taxi-turn": "20px",
      "target-label": "data(label)",
      "target-text-offset": (edge: cytoscape.EdgeSingular) => edge.data("offset"),
    },
  },
  { selector: "edge.backward, edge.grid", style: { "target-arrow-shape": "none" } },
  {
    selector: "edge.both, edge.backward",
    style: { "source-arrow-shape": "triangle", "source-arrow-color": line },
  },
];

function layoutFor({ shape, edges }: Drawing): cytoscape.LayoutOptions | dagre.DagreLayoutOptions {
  if (shape !== "up" && shape !== "down") return { name: "preset" };
  const labelled = edges.some(({ label }) => label);
  return { name: "dagre", rankDir: shape === "up" ? "BT" : "TB", nodeSep: 18, rankSep: labelled ? 44 : 26 };
}

interface Props {
  /** What it shows, for those who cannot see it. The page must also give its content as text. */
  label: string;
  drawing: Drawing;
  onTap?: (name: string) => void;
}

export function Picture({ label, drawing, onTap }: Props): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const view = useRef<cytoscape.Core>(null);
  const tap = useRef(onTap);
  tap.current = onTap;
  const content = JSON.stringify(drawing);

  const fit = (): void => {
    const cy = view.current;
    if (!cy || !container.current) return;
    // As tall as the drawing is when it fills the width, within the style sheet's bounds.
    const { w, h } = cy.elements().boundingBox();
    const scale = Math.min(1, (container.current.clientWidth - 2 * margin) / w);
    container.current.style.height = `${Math.ceil(h * scale) + 2 * margin}px`;
    cy.resize().maxZoom(1).fit(undefined, margin).maxZoom(3).userPanningEnabled(false);
  };
  const zoom = (factor: number): void => {
    const cy = view.current;
    cy?.userPanningEnabled(true).zoom({
      level: cy.zoom() * factor,
      renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 },
    });
  };

  // An equal drawing keeps the user's pan and zoom.
  useEffect(() => {
    if (!container.current) return;
    const cy = cytoscape({
      container: container.current,
      elements: elementsOf(drawing),
      style,
      layout: layoutFor(drawing),
      // The wheel scrolls the page, and so does a finger until the buttons have zoomed.
      autoungrabify: true,
      pixelRatio: Math.max(2, devicePixelRatio),
      userZoomingEnabled: false,
      boxSelectionEnabled: false,
      autounselectify: true,
    });
    cy.on("tap", "node", (event) => tap.current?.(event.target.data("name")));
    view.current = cy;
    const resizes = new ResizeObserver(() => requestAnimationFrame(fit));
    resizes.observe(container.current);
    fit();
    return () => {
      resizes.disconnect();
      view.current = null;
      cy.destroy();
    };
  }, [content]);

  return (
    <div class="picture">
      <div ref={container} role="img" aria-label={label} />
      <div class="zoom">
        <button type="button" aria-label="Zoom in" onClick={() => zoom(1.3)}>
          +
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoom(1 / 1.3)}>
          −
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
      </div>
    </div>
  );
}
