import type cytoscape from "cytoscape";

export interface PictureNode {
  name: string;
  label: string;
  kind?: "focus" | "root" | "inferred";
  /** In a grid: its column and row, which need not be whole. */
  cell?: [number, number];
}

export interface PictureEdge {
  from: string;
  to: string;
  label?: string;
  inferred?: boolean;
  /** In layers: laid out from `from` to `to`, but with the arrow at `from`. */
  backward?: boolean;
}

export interface Drawing {
  /**
   * In layers, with arrows pointing up or down; or a star, which has the first node in the middle, what points
   * at it on its left and the rest on its right, in their order; or a grid, whose lines have no arrows; or a
   * column of the nodes in their order, which an inferred edge passes on the left.
   */
  shape: "up" | "down" | "star" | "grid" | "column";
  /** Of nodes with one name, and of equal edges, the first counts. */
  nodes: PictureNode[];
  edges: PictureEdge[];
}

interface Box {
  label: string;
  width: number;
  height: number;
}

const maxLabel = 90;
const rowGap = 8;
const ruler = document.createElement("canvas").getContext("2d");
const words = new Intl.Segmenter("en", { granularity: "word" });

function widthOf(text: string): number {
  if (ruler) ruler.font = "13px system-ui, sans-serif";
  return ruler?.measureText(text.trim()).width ?? 0;
}

function shortened(text: string, most: number): string {
  const letters = [...text.replace(/\s+/g, " ")];
  return letters.slice(0, most).join("") + (letters.length > most ? "…" : "");
}

/** Breaks a label between words, also in scripts without spaces, and sizes its box to fit. */
function boxFor(text: string, maxWidth: number): Box {
  const lines = [""];
  for (const { segment, isWordLike } of words.segment(shortened(text, maxLabel))) {
    const last = lines.at(-1) ?? "";
    if (isWordLike && last && widthOf(last + segment) > maxWidth) lines.push(segment);
    else lines[lines.length - 1] = last + segment;
  }
  return {
    label: lines.map((line) => line.trim()).join("\n"),
    width: Math.max(...lines.map(widthOf)) + 22,
    height: lines.length * 16 + 12,
  };
}

type Node = cytoscape.NodeDefinition & { data: Box & { id: string; name: string } };

/** Stacks `nodes` on one side of the middle, with their inner edges in line, or with side 0 on it. */
function placeColumn(nodes: Node[], side: -1 | 0 | 1, distance: number, gap = rowGap): void {
  let top = -nodes.reduce((sum, { data }) => sum + data.height + gap, -gap) / 2;
  for (const node of nodes) {
    node.position = { x: side * (distance + node.data.width / 2), y: top + node.data.height / 2 };
    top += node.data.height + gap;
  }
}

function starEdges([centre, ...others]: Node[], edges: PictureEdge[]): cytoscape.EdgeDefinition[] {
  if (!centre) return [];
  centre.position = { x: 0, y: 0 };
  const pointsIn = (node: Node): boolean => edges.some(({ from }) => from === node.data.name);
  return ([-1, 1] as const).flatMap((side) => {
    const column = others.filter((node) => pointsIn(node) === side < 0);
    // One line stands for all facts with a neighbour, since they would lie on top of one another.
    const lines = column.map(({ data: { id, name } }) => {
      const own = edges.filter(({ from, to }) => from === name || to === name);
      const label = shortened([...new Set(own.map((edge) => edge.label))].filter(Boolean).join(", "), 24);
      const [source, target] = side < 0 ? [id, centre.data.id] : [centre.data.id, id];
      const classes = [side < 0 ? "in" : "out"];
      if (own.some(({ inferred }) => inferred)) classes.push("inferred");
      if (side < 0 && own.some(({ to }) => to === name)) classes.push("both");
      return { data: { source, target, label, offset: widthOf(label) * 0.43 + 12 }, classes };
    });
    const room = 2 * Math.max(14, ...lines.map(({ data }) => data.offset));
    placeColumn(column, side, centre.data.width / 2 + 20 + room);
    return lines;
  });
}

function placeInGrid(boxes: Map<string, Node>, nodes: PictureNode[]): void {
  const step = (side: "width" | "height"): number =>
    Math.max(...[...boxes.values()].map(({ data }) => data[side])) + 22;
  const [width, height] = [step("width"), step("height")];
  for (const { name, cell: [column, row] = [0, 0] } of nodes) {
    const box = boxes.get(name);
    if (box) box.position = { x: column * width, y: row * height };
  }
}

/** Sized boxes and their lines. Except in layers, the boxes also have their places. */
export function elementsOf({ nodes, edges, shape }: Drawing): cytoscape.ElementDefinition[] {
  const boxes = new Map<string, Node>();
  for (const { name, label, kind } of nodes) {
    if (boxes.has(name)) continue;
    const box = boxFor(label, shape === "star" && boxes.size === 0 ? 90 : 170);
    // Ids are numbers, so that no name is ever read as a selector.
    boxes.set(name, { data: { id: String(boxes.size), name, ...box }, classes: kind });
  }
  if (shape === "star") return [...boxes.values(), ...starEdges([...boxes.values()], edges)];
  if (shape === "grid") placeInGrid(boxes, nodes);
  if (shape === "column") placeColumn([...boxes.values()], 0, 0, 42);
  const widest = Math.max(...[...boxes.values()].map(({ data }) => data.width));
  const lines = new Map<string, cytoscape.ElementDefinition>();
  for (const { from, to, label = "", inferred, backward } of edges) {
    const data = { source: boxes.get(from)?.data.id, target: boxes.get(to)?.data.id, label };
    lines.set(JSON.stringify(data), {
      data: { ...data, detour: (widest + widthOf(label)) / 2 + 8 },
      classes: `${inferred ? "inferred" : ""} ${backward ? "backward" : ""} ${shape}`,
    });
  }
  return [...boxes.values(), ...lines.values()];
}
