import { routeDeadLetters } from "./dead-letter-routes";
import { detours } from "./detours";
import type { Edge, Graph } from "./graph";
import type { Box, Layout } from "./layout";
import { at, between, type Point } from "./points";
import { labelsOf, labelWidthOf, laneHeights } from "./shapes";

export interface Route {
  edge: Edge;
  /** SVG path data. */
  path: string;
  middle: Point;
  /** From end to end, across the picture. */
  span: number;
  /** The middle of the right side of its labels. */
  labelsEnd: Point;
}

/** An edge is seen to be level before its label covers it. */
const LEAD_IN = 5;

function bend(from: Point, to: Point): string {
  const { x } = between(from, to);
  return `C ${at({ x, y: from.y })} ${at({ x, y: to.y })} ${at(to)}`;
}

/** Edges reach a node one above another, each running level beneath its own labels. */
function routeArrivals(edges: Edge[], layout: Layout, columns: Box[][], toQueue: boolean): Route[] {
  const { boxes } = layout;
  const dense = layout.form === "dense";
  const to = boxes.get(edges[0]!.to)!;
  const labels = edges.map((edge) => labelsOf(edge, dense));
  const heights = dense ? edges.map(() => 0) : laneHeights(edges, toQueue ? 14 : 6);
  const widest = Math.max(0, ...labels.flat().map(labelWidthOf));
  const levelWidth = dense && toQueue ? layout.labelWidth : widest && widest + LEAD_IN;
  const endX = to.x - to.reach - 1;
  let y = to.y - heights.reduce((total, height) => total + height, 0) / 2;

  return edges.map((edge, index) => {
    const from = boxes.get(edge.from)!;
    const laneY = y + heights[index]! / 2;
    y += heights[index]!;
    const start = { x: from.x + from.reach, y: from.y };
    let [path, last] = [`M ${at(start)}`, start];
    // A name beneath a glyph is wider than the glyph, so the edge turns only once it is past.
    const pastName = from.x + from.width / 2 - 6;
    if (pastName > start.x) {
      last = { x: pastName, y: from.y };
      path += ` H ${pastName.toFixed(1)}`;
    }
    for (const [enter, leave] of detours(columns, from, to, laneY)) {
      path += ` ${bend(last, enter)} L ${at(leave)}`;
      last = leave;
    }
    const lane = { x: Math.max(endX - 10 - levelWidth, Math.min(last.x + 14, endX - 10)), y: laneY };
    const limit = toQueue ? to.above - 8 : 12;
    const end = { x: endX, y: Math.min(Math.max(laneY, to.y - limit), to.y + limit) };
    const labelsEnd = { x: endX - 10, y: laneY };
    path += ` ${bend(last, lane)} L ${at(labelsEnd)} L ${at(end)}`;
    return { edge, path, middle: between(last, lane), span: end.x - start.x, labelsEnd };
  });
}

export function routeEdges(graph: Graph, layout: Layout): Map<string, Route> {
  // A dense picture has too many edges to lead each around.
  const columns = layout.form === "dense" ? [] : layout.columns;
  const routes = [...layout.arrivals].flatMap(([id, edges]) =>
    routeArrivals(edges, layout, columns, graph.nodes.get(id)?.kind === "queue"),
  );
  routes.push(...routeDeadLetters([...graph.edges.values()], layout));
  return new Map(routes.map((route) => [route.edge.id, route]));
}
