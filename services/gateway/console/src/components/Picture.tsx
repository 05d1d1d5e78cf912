import cytoscape from "cytoscape";
import dagre from "cytoscape-dagre";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

cytoscape.use(dagre);

export interface PictureNode {
  name: string;
  label: string;
  kind?: "focus" | "root" | "inferred";
}

export interface PictureEdge {
  from: string;
  to: string;
  label?: string;
  inferred?: boolean;
}

export interface Drawing {
  /** The way that arrows point. */
  direction: "TB" | "BT" | "LR";
  /** Of nodes with one name, and of equal edges, the first counts. */
  nodes: PictureNode[];
  edges: PictureEdge[];
}

const ink = "#1d2630";
const line = "#6b7783";
const amber = "#8a5200";
const maxLabel = 90;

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
];

const ruler = document.createElement("canvas").getContext("2d");

/** Breaks a label between words, also in scripts without spaces, and sizes its box to fit. */
function box(text: string, maxWidth: number): { label: string; width: number; height: number } {
  if (ruler) ruler.font = "13px system-ui, sans-serif";
  const widthOf = (part: string): number => ruler?.measureText(part.trim()).width ?? 0;
  const letters = [...text.replace(/\s+/g, " ")];
  const shown = letters.slice(0, maxLabel).join("") + (letters.length > maxLabel ? "…" : "");
  const lines = [""];
  for (const { segment, isWordLike } of new Intl.Segmenter("en", { granularity: "word" }).segment(shown)) {
    const last = lines.at(-1) ?? "";
    if (isWordLike && last && widthOf(last + segment) > maxWidth) lines.push(segment);
    else lines[lines.length - 1] = last + segment;
  }
  return {
    label: lines.map((part) => part.trim()).join("\n"),
    width: Math.max(...lines.map(widthOf)) + 22,
    height: lines.length * 16 + 14,
  };
}

function elementsOf({ nodes, edges, direction }: Drawing): cytoscape.ElementDefinition[] {
  // Ids are numbers, so that no name is ever read as a selector.
  const ids = new Map<string, string>();
  const elements = new Map<string, cytoscape.ElementDefinition>();
  for (const { name, label, kind } of nodes) {
    if (ids.has(name)) continue;
    const id = String(ids.size);
    ids.set(name, id);
    elements.set(id, { data: { id, name, ...box(label, direction === "LR" ? 210 : 170) }, classes: kind });
  }
  for (const { from, to, label = "", inferred } of edges) {
    const data = { source: ids.get(from), target: ids.get(to), label };
    elements.set(JSON.stringify(data), { data, classes: inferred ? "inferred" : "" });
  }
  return [...elements.values()];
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
    view.current?.resize().maxZoom(1.1).fit(undefined, 20).maxZoom(3);
  };
  const zoom = (factor: number): void => {
    const cy = view.current;
    cy?.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  };

  // An equal drawing keeps the user's pan and zoom.
  useEffect(() => {
    if (!container.current) return;
    const across = drawing.direction === "LR";
    const labelled = drawing.edges.some((edge) => edge.label);
    const layout: dagre.DagreLayoutOptions = {
      name: "dagre",
      rankDir: drawing.direction,
      nodeSep: across ? 10 : 18,
      rankSep: across ? 130 : labelled ? 44 : 28,
    };
    const cy = cytoscape({
      container: container.current,
      elements: elementsOf(drawing),
      style,
      layout,
      // The wheel scrolls the page; the buttons zoom.
      userZoomingEnabled: false,
      boxSelectionEnabled: false,
      autounselectify: true,
    });
    cy.on("tap", "node", (event) => tap.current?.(event.target.data("name")));
    view.current = cy;
    const resizes = new ResizeObserver(fit);
    resizes.observe(container.current);
    return () => {
      resizes.disconnect();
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
