// Dead letters run against the flow. All lines to one exchange join a trunk beside its column, and reach it at the
// shoulder, so they cross no exchange's name and a dozen of them read as one. Lines that would cross go round instead.

import { detours } from "./detours";
import type { Edge } from "./graph";
import type { Box, Layout } from "./layout";
import { at, between, type Point } from "./points";
import type { Route } from "./routes";
import { MAX_TRUNKS, TRUNK_SPACING } from "./shapes";

const CORNER_RADIUS = 8;

/** On a level or upright stretch, the point where the curve round its corner begins. */
function nearCorner(corner: Point, other: Point): Point {
  const step = (distance: number): number => Math.max(-CORNER_RADIUS, Math.min(CORNER_RADIUS, distance / 2));
  return { x: corner.x + step(other.x - corner.x), y: corner.y + step(other.y - corner.y) };
}

function rounded(points: Point[]): string {
  const corners = points
    .slice(1, -1)
    .map(
      (corner, index) =>
        `L ${at(nearCorner(corner, points[index]!))} Q ${at(corner)} ${at(nearCorner(corner, points[index + 2]!))}`,
    );
  return `M ${at(points[0]!)} ${corners.join(" ")} L ${at(points.at(-1)!)}`;
}

function routeBack(edge: Edge, from: Box, to: Box, columns: Box[][], trunk: number): Route {
  const end = { x: to.x + 14, y: to.y - 17 };
  // By the queue's corner, since its binding keys stand level with its middle.
  const start = { x: from.x - from.reach + 4, y: from.y + (end.y > from.y ? 1 : -1) * (from.above - 3) };
  const passes = detours(columns, to, from, start.y).map(([, right]) => right);
  const points = [start];
  for (const { x, y } of [...passes.toReversed(), { x: to.x + to.width / 2, y: end.y }]) {
    const trunkX = x + (trunk + 0.5) * TRUNK_SPACING;
    points.push({ x: trunkX, y: points.at(-1)!.y }, { x: trunkX, y });
  }
  const middle = between(points.at(-2)!, points.at(-1)!);
  return { edge, path: rounded([...points, end]), middle, span: start.x - end.x, labelsEnd: middle };
}

/** Out of the queue's far side, and over all that stands between it and the exchange. */
function routeRound(edge: Edge, from: Box, to: Box, columns: Box[][], loop: number): Route {
  const distance = (loop + 1) * TRUNK_SPACING;
  const passed = columns.flat().filter(({ x }) => x >= to.x && x <= from.x);
  const top = Math.min(...passed.map(({ y, above }) => y - above)) - distance;
  // By the queue's corner, since its consumers' edges leave from its middle.
  const start = { x: from.x + from.reach - 2, y: from.y - from.above + 9 };
  const right = start.x + distance + 2;
  const left = to.x - to.width / 2 - loop * TRUNK_SPACING;
  const isCovered = passed.some(({ x, y }) => x === to.x && y < to.y);
  const descent = isCovered
    ? [
        { x: left, y: top },
        { x: left, y: to.y - 17 },
        { x: to.x - 14, y: to.y - 17 },
      ]
    : [
        { x: to.x, y: top },
        { x: to.x, y: to.y - to.above },
      ];
  const middle = between({ x: right, y: top }, descent[0]!);
  const path = rounded([start, { x: right, y: start.y }, { x: right, y: top }, ...descent]);
  return { edge, path, middle, span: start.x - to.x, labelsEnd: middle };
}

export function routeDeadLetters(edges: Edge[], { boxes, columns, loops }: Layout): Route[] {
  const drawn = edges.filter(({ kind, from, to }) => kind === "dead-letter" && boxes.has(from) && boxes.has(to));
  const direct = drawn.map(({ to }) => to).filter((to) => !loops.includes(to));
  const targets = [...new Set(direct)].sort((a, b) => boxes.get(a)!.y - boxes.get(b)!.y);
  return drawn.map((edge) => {
    const [from, to] = [boxes.get(edge.from)!, boxes.get(edge.to)!];
    return loops.includes(edge.to)
      ? routeRound(edge, from, to, columns, loops.indexOf(edge.to))
      : routeBack(edge, from, to, columns, targets.indexOf(edge.to) % MAX_TRUNKS);
  });
}
