import type { Queue } from "../../../sandbox/world/world";
import { exchangeName, shorten } from "../format";
import { queueFeatures, type Feature } from "../model/features";
import type { Edge, Node } from "./graph";

/**
 * `tall` suits a narrow pane, `flat` a low one, and `slim` a low one with several queues. In `dense`, for many queues,
 * each is a single line. `figure` is `tall` with each node only as wide as its words, for a column of text.
 */
export type Form = "tall" | "flat" | "slim" | "dense" | "figure";

/** Measured from where edges meet the node. The style sheet draws nodes to these sizes. */
export interface Shape {
  width: number;
  above: number;
  below: number;
  /** To the end of an edge, on either side. */
  reach: number;
  /** Where a word such as `rejected` stands, clear of the name. */
  spot: { x: number; y: number };
}

const LABEL_LINE = 15;
const LABEL_FRAME = 4;
/** A line without a label keeps this clear, so that it is not taken for that of the label beside it. */
const BARE_LANE = 22;
/** The width of a character of a queue's settings, with its share of the room around them. */
export const FEATURE_CHARACTER = 5.6;
/** Dead-letter lines run in a trunk for each exchange. Past the limit, trunks are shared. */
export const TRUNK_SPACING = 7;
export const MAX_TRUNKS = 4;
/** A short name may be all wide letters. */
const SHORT_NAME = 9;
const LABELS_PER_EDGE = 3;
const LABEL_CHARACTERS = 24;
const DENSE_LABEL_CHARACTERS = 40;
const LINES_PER_LABEL = 4;

const panel = (width: number, height: number, spot: Shape["spot"]): Shape => ({
  width,
  above: height / 2,
  below: height / 2,
  reach: width / 2 + 2,
  spot,
});

const QUEUES: Record<Exclude<Form, "figure">, Shape> = {
  tall: panel(160, 84, { x: 0, y: -8 }),
  flat: panel(290, 52, { x: -68, y: 9 }),
  slim: panel(356, 34, { x: 44, y: 0 }),
  dense: panel(250, 26, { x: 70, y: 0 }),
};

/** Each queue of a figure is durable, so that says nothing there. */
export function featuresShown(queue: Queue, form: Form): Feature[] {
  return queueFeatures(queue).filter(({ short }) => form !== "figure" || short !== "durable");
}

export const charactersOf = (features: Feature[]): number =>
  features.reduce((sum, { short }) => sum + short.length + 2, 0);

function figureQueue(nodes: Node[], longestName: number): Shape {
  const features = nodes.map((node) => (node.kind === "queue" ? charactersOf(featuresShown(node.queue, "figure")) : 0));
  const mostFeatures = Math.max(0, ...features);
  const words = Math.max(72, longestName * 7.2, Math.ceil(mostFeatures * FEATURE_CHARACTER));
  return panel(Math.min(QUEUES.tall.width, words + 16), mostFeatures > 0 ? 84 : 68, {
    x: 0,
    y: mostFeatures > 0 ? -8 : 0,
  });
}

/** The one shape of all nodes in a column. */
export function shapeOf(kind: Node["kind"], form: Form, nodes: Node[]): Shape {
  const longestName = nodes.reduce((length, node) => Math.max(length, exchangeName(node.name).length), 0);
  if (kind === "queue") return form === "figure" ? figureQueue(nodes, longestName) : QUEUES[form];
  const leastWidth = form === "figure" ? 52 : kind === "exchange" ? 78 : 88;
  const textWidth = Math.min(138, Math.max(leastWidth, longestName * 6.5 + 4, Math.min(longestName, SHORT_NAME) * 7.6));
  if (kind === "exchange" || form === "tall" || form === "figure")
    return { width: textWidth, above: 22, below: 54, reach: 23, spot: { x: 0, y: -20 } };
  const [width, height] = { flat: [textWidth + 56, 42], slim: [textWidth + 46, 34], dense: [170, 26] }[form] as [
    number,
    number,
  ];
  const towardsEdges = kind === "producer" ? 1 : -1;
  return panel(width, height, { x: towardsEdges * (width / 2 + 14), y: -14 });
}

function atMost(count: number, entries: string[]): string[] {
  return entries.length > count ? [...entries.slice(0, count - 1), `+${entries.length - count + 1} more`] : entries;
}

function shortenLabel(label: string): string {
  return atMost(LINES_PER_LABEL, label.split("\n"))
    .map((line) => shorten(line, LABEL_CHARACTERS))
    .join("\n");
}

/** What is written on an edge. In a dense picture it is one line that names the exchange too. */
export function labelsOf({ labels, bindings }: Edge, dense: boolean): string[] {
  if (!dense || !bindings[0]) return atMost(LABELS_PER_EDGE, labels).map(shortenLabel);
  return [shorten(`${bindings[0].exchange} ${labels.join(", ").replaceAll("\n", " ")}`.trim(), DENSE_LABEL_CHARACTERS)];
}

export const labelWidthOf = (label: string): number =>
  Math.max(...label.split("\n").map(({ length }) => length)) * 6.4 + 14;

export const heightOfLabels = (labels: string[]): number =>
  labels.reduce((sum, label) => sum + label.split("\n").length * LABEL_LINE + LABEL_FRAME, 0);

/** The height that each of the edges to one node takes as it arrives. `least` is for edges that have no labels at all. */
export function laneHeights(edges: Edge[], least: number): number[] {
  const heights = edges.map((edge) => heightOfLabels(labelsOf(edge, false)));
  return heights.map((height) => height || (heights.some(Boolean) ? BARE_LANE : least));
}
