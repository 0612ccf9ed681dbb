// Four fixed columns, in the order a message travels. Queues keep the order of their declaration, and all else sits
// level with its neighbours. A general graph layout would reshuffle the picture whenever a client came or went.

import { loopTargets } from "./loops";
import type { Edge, Graph, Node } from "./graph";
import {
  labelsOf,
  labelWidthOf,
  laneHeights,
  MAX_TRUNKS,
  shapeOf,
  TRUNK_SPACING,
  type Form,
  type Shape,
} from "./shapes";

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Shape {
  x: number;
  y: number;
}

export interface Layout extends Size {
  form: Form;
  /** `whole` fits everything. So does `legible`, unless text would become too small: then the picture scrolls. */
  scales: { whole: number; legible: number };
  boxes: Map<string, Box>;
  /** The same boxes, from left to right. No column is empty. */
  columns: Box[][];
  headings: { title: string; x: number; y: number }[];
  /** The edges that end at each node's left side, from top to bottom. */
  arrivals: Map<string, Edge[]>;
  /** The room that binding keys take before a queue. */
  labelWidth: number;
  /** The exchanges whose dead letters come round over the top, from the innermost line outwards. */
  loops: string[];
  /** The height without what the viewport has to spare. */
  tightHeight: number;
}

interface Column {
  kind: Node["kind"];
  title: string;
  nodes: Node[];
  shape: Shape;
  /** The least room to its left. */
  before: number;
}

/** The edges that run from left to right, by the node at each end. */
interface Links {
  arrivals: Map<string, Edge[]>;
  departures: Map<string, Edge[]>;
}

/** Up to `always` queues are drawn as cards, and up to `ifLegible` where the whole picture stays legible. */
const CARDS = { always: 10, ifLegible: 24 };
const MARGIN = 10;
const FIGURE_MARGIN = 6;
const SCROLL_BAR = 12;
const HEADING_HEIGHT = 18;
/** In a pane the picture stays near the size of the text around it. It grows only with a window to itself. */
const MAX_SCALES = { pane: 1.1, window: 1.35 };
const WINDOW_HEIGHT = 450;
const MIN_SCALES: Record<Form, number> = { tall: 0.6, flat: 0.6, slim: 0.72, dense: 0.75, figure: 0.7 };
const COMFORTABLE_SCALE = 0.9;
const MAX_STRETCH = 130;
const MAX_DENSE_LABELS_WIDTH = 460;
const MAX_EXCHANGE_DEPTH = 3;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const largest = (values: number[], floor: number): number => values.reduce((a, b) => Math.max(a, b), floor);

/** Exchanges that feed other exchanges stand to their left. */
function exchangeColumns(exchanges: Node[], edges: Edge[]): Node[][] {
  const depths = new Map(exchanges.map((node) => [node.id, 0]));
  const between = edges.filter((edge) => edge.from !== edge.to && depths.has(edge.from) && depths.has(edge.to));
  for (let round = 0; round < MAX_EXCHANGE_DEPTH; round++) {
    const earlier = new Map(depths);
    for (const { from, to } of between) depths.set(to, Math.max(depths.get(to)!, earlier.get(from)! + 1));
  }
  const levels = [...new Set(depths.values())].sort((a, b) => a - b);
  return levels.length === 0 ? [[]] : levels.map((level) => exchanges.filter((node) => depths.get(node.id) === level));
}

/** Moves boxes as little as can be from their `y`, until none overlaps: overlapping neighbours move as one block. */
function spread(boxes: Box[], gap: number): void {
  const blocks: { boxes: Box[]; offsets: number[]; height: number; top: number }[] = [];
  for (const box of boxes.toSorted((a, b) => a.y - b.y)) {
    let block = { boxes: [box], offsets: [box.above], height: box.above + box.below + gap, top: box.y - box.above };
    for (let upper = blocks.at(-1); upper && upper.top + upper.height > block.top; upper = blocks.at(-1)) {
      blocks.pop();
      const { height } = upper;
      const members = [...upper.boxes, ...block.boxes];
      const offsets = [...upper.offsets, ...block.offsets.map((offset) => offset + height)];
      const top = sum(members.map((member, index) => member.y - offsets[index]!)) / members.length;
      block = { boxes: members, offsets, height: height + block.height, top };
    }
    blocks.push(block);
  }
  for (const block of blocks) block.boxes.forEach((box, index) => (box.y = block.top + block.offsets[index]!));
}

function groupBy(edges: Edge[], end: "from" | "to"): Map<string, Edge[]> {
  const groups = new Map<string, Edge[]>();
  for (const edge of edges) {
    if (!groups.has(edge[end])) groups.set(edge[end], []);
    groups.get(edge[end])!.push(edge);
  }
  return groups;
}

function labelsBefore(node: Node, { arrivals }: Links, form: Form): string[] {
  return (arrivals.get(node.id) ?? []).flatMap((edge) => labelsOf(edge, form === "dense"));
}

function roomForLabels(nodes: Node[], links: Links, form: Form): number {
  const rows = nodes.map((node) => labelsBefore(node, links, form).map(labelWidthOf));
  if (form !== "dense") return largest(rows.flat(), 0);
  return Math.min(
    MAX_DENSE_LABELS_WIDTH,
    largest(
      rows.map((row) => sum(row) + row.length * 3),
      0,
    ),
  );
}

/** Edges turn, and cross each other, before their labels begin. */
function roomForArrivals(nodes: Node[], links: Links, form: Form, least: number): number {
  const labels = roomForLabels(nodes, links, form);
  if (form === "dense") return labels + 60;
  if (labels === 0) return least;
  return labels + (nodes.some(({ id }) => (links.arrivals.get(id)?.length ?? 0) > 1) ? 50 : 28);
}

function roomForTrunks({ edges }: Graph): number {
  const targets = new Set([...edges.values()].filter(({ kind }) => kind === "dead-letter").map(({ to }) => to));
  return Math.min(MAX_TRUNKS, targets.size) * TRUNK_SPACING;
}

function columnsOf(graph: Graph, links: Links, form: Form): Column[] {
  const ofKind = (kind: Node["kind"]): Node[] => [...graph.nodes.values()].filter((node) => node.kind === kind);
  function column(kind: Node["kind"], title: string, before: number, nodes = ofKind(kind)): Column {
    return { kind, title, nodes, before, shape: shapeOf(kind, form, nodes) };
  }
  const isDense = form === "dense";
  const isUpright = form === "tall" || form === "figure";
  const forks = ofKind("producer").some(({ id }) => (links.departures.get(id)?.length ?? 0) > 1);
  const trunks = roomForTrunks(graph);
  const exchanges = exchangeColumns(ofKind("exchange"), [...graph.edges.values()]).map((nodes, level) =>
    level === 0
      ? column("exchange", "Exchanges", isUpright && !forks ? 6 : 24, nodes)
      : column("exchange", "", trunks + roomForArrivals(nodes, links, form, 6), nodes),
  );
  const producers = column("producer", form === "figure" ? "Producer" : "Producers", 0);
  const consumers = column("consumer", "Consumers", isUpright ? 18 : 50);
  // A pane keeps columns for programs before there are any, so that nothing shifts when the first arrives.
  const awaitsPrograms = !isDense && form !== "figure";
  return [
    ...(producers.nodes.length > 0 || awaitsPrograms ? [producers] : []),
    ...exchanges,
    column("queue", "Queues", trunks + roomForArrivals(ofKind("queue"), links, form, 24)),
    ...(consumers.nodes.length > 0 || awaitsPrograms ? [consumers] : []),
  ];
}

/** Gives each node its `y`. Returns the room that it all takes, which begins at `top`. */
function stack(
  columns: Column[],
  boxes: Map<string, Box>,
  links: Links,
  form: Form,
  order: string[],
): { top: number; height: number } {
  const { arrivals, departures } = links;
  const gap = { tall: 10, flat: 8, slim: 4, dense: 5, figure: 14 }[form];
  const nodesOf = (kind: Node["kind"]): Node[] =>
    columns.flatMap((column) => (column.kind === kind ? column.nodes : []));

  // Queues of one exchange lie together. Each takes a band that is tall enough for its keys and its consumers.
  const ranks = new Map(nodesOf("exchange").map((node) => [node.id, node.name === "" ? -1 : order.indexOf(node.id)]));
  const rankOf = (queue: Node): number => ranks.get(arrivals.get(queue.id)?.[0]?.from ?? "") ?? -1;
  const placed = new Set<string>();
  let [top, bottom] = [0, 0];
  for (const queue of nodesOf("queue").toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const box = boxes.get(queue.id)!;
    const readers = (departures.get(queue.id) ?? []).filter((edge) => arrivals.get(edge.to)?.[0] === edge);
    const readersHeight = sum(
      readers.map((edge) => boxes.get(edge.to)!).map(({ above, below }) => above + below + gap),
    );
    const labelsHeight = form === "dense" ? 0 : sum(laneHeights(arrivals.get(queue.id) ?? [], 0));
    const band = Math.max(Math.max(box.above + box.below, labelsHeight) + gap, readersHeight);
    box.y = bottom + band / 2;
    bottom += band;
    placed.add(queue.id);
  }

  for (const { kind, nodes } of columns.toReversed()) {
    if (kind === "queue") continue;
    const unlinked: Box[] = [];
    for (const { id } of nodes) {
      const neighbours = [
        ...(arrivals.get(id) ?? []).map((edge) => edge.from),
        ...(departures.get(id) ?? []).map((edge) => edge.to),
      ];
      const heights = neighbours.flatMap((neighbour) => (placed.has(neighbour) ? boxes.get(neighbour)!.y : []));
      if (heights.length > 0) boxes.get(id)!.y = sum(heights) / heights.length;
      else unlinked.push(boxes.get(id)!);
    }
    // Nodes without edges keep below the others, or in the middle if there are no others.
    for (const box of unlinked) box.y = unlinked.length < nodes.length ? bottom - box.below - gap / 2 : bottom / 2;
    spread(
      nodes.map(({ id }) => boxes.get(id)!),
      gap,
    );
    for (const { id } of nodes) placed.add(id);
  }

  for (const box of boxes.values())
    [top, bottom] = [Math.min(top, box.y - box.above), Math.max(bottom, box.y + box.below)];
  return { top, height: bottom - top };
}

function layOutAs(form: Form, graph: Graph, viewport: Size): Layout {
  const forward = [...graph.edges.values()].filter(
    (edge) => edge.kind !== "dead-letter" && graph.nodes.has(edge.from) && graph.nodes.has(edge.to),
  );
  const links = { arrivals: groupBy(forward, "to"), departures: groupBy(forward, "from") };
  const columns = columnsOf(graph, links, form);
  const boxes = new Map(columns.flatMap(({ nodes, shape }) => nodes.map(({ id }) => [id, { x: 0, y: 0, ...shape }])));
  const content = stack(columns, boxes, links, form, [...graph.nodes.keys()]);
  for (const edges of links.arrivals.values()) edges.sort((a, b) => boxes.get(a.from)!.y - boxes.get(b.from)!.y);

  const filled = columns.map(({ nodes }) => nodes.map(({ id }) => boxes.get(id)!)).filter(({ length }) => length > 0);
  const loops = form === "dense" ? [] : loopTargets([...graph.edges.values()], boxes, filled);
  const loopRoom = loops.length > 0 ? (loops.length + 0.5) * TRUNK_SPACING : 0;

  // A figure grows as tall as it needs, so only its width limits it, and no scroll bar takes from that.
  const isFigure = form === "figure";
  const margin = isFigure ? FIGURE_MARGIN : MARGIN;
  const width = viewport.width - (isFigure ? 1 : SCROLL_BAR);
  const rightRoom = margin + (columns.at(-1)!.kind === "queue" ? loopRoom : 0);
  const tightHeight = content.height + loopRoom + HEADING_HEIGHT + 2 * MARGIN;
  const tightWidth = margin + sum(columns.map((column) => column.before + column.shape.width)) + rightRoom;
  const widthScale = width / tightWidth;
  const maxScale = MAX_SCALES[isFigure || viewport.height < WINDOW_HEIGHT ? "pane" : "window"];
  const whole = Math.min(maxScale, widthScale, isFigure ? Infinity : viewport.height / tightHeight);
  const minScale = MIN_SCALES[form];
  const legible = whole >= minScale ? whole : Math.max(minScale, Math.min(COMFORTABLE_SCALE, widthScale));

  // What the viewport has to spare goes to the edges, where the messages travel.
  const spareWidth = Math.max(0, width / legible - tightWidth);
  const spareHeight = Math.max(0, viewport.height / legible - tightHeight - 1);
  const stretch = Math.min(MAX_STRETCH, spareWidth / (columns.length - 1));
  const headingY = MARGIN + spareHeight * 0.42;
  let right = margin - stretch;
  const headings = columns.map(({ title, nodes, shape, before }) => {
    const x = right + stretch + before + shape.width / 2;
    right = x + shape.width / 2;
    for (const { id } of nodes) boxes.get(id)!.x = x;
    return { title, x, y: headingY };
  });
  for (const box of boxes.values()) box.y += headingY + HEADING_HEIGHT + loopRoom - content.top;

  const labelWidth = roomForLabels(columns.find(({ kind }) => kind === "queue")!.nodes, links, form);
  const size = { width: right + rightRoom, height: tightHeight + spareHeight, tightHeight };
  const scales = { whole, legible };
  return { ...size, form, scales, boxes, columns: filled, headings, arrivals: links.arrivals, labelWidth, loops };
}

/** For a column of text. */
export const layOutFigure = (graph: Graph, viewport: Size): Layout => layOutAs("figure", graph, viewport);

export function layOut(graph: Graph, viewport: Size): Layout {
  const queues = [...graph.nodes.values()].filter((node) => node.kind === "queue");
  if (queues.length > CARDS.ifLegible) return layOutAs("dense", graph, viewport);
  let best = layOutAs("tall", graph, viewport);
  for (const form of ["flat", "slim"] as const) {
    if (best.scales.whole >= COMFORTABLE_SCALE) break;
    const lower = layOutAs(form, graph, viewport);
    const fitsAcross = lower.width * lower.scales.legible <= viewport.width;
    if (fitsAcross && lower.scales.whole > best.scales.whole) best = lower;
  }
  const isCrowded = queues.length > CARDS.always && best.scales.whole < MIN_SCALES.slim;
  return isCrowded ? layOutAs("dense", graph, viewport) : best;
}
