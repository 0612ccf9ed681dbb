import type { Edge } from "./graph";
import type { Box } from "./layout";
import { MAX_TRUNKS } from "./shapes";

/**
 * The exchanges whose dead letters go round, over the top of the picture, because the straight way back would cross the
 * exchange's own edges or another dead-letter line. Both happen in a retry loop.
 */
export function loopTargets(edges: Edge[], boxes: Map<string, Box>, columns: Box[][]): string[] {
  const lines = edges.flatMap((edge) => {
    const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
    return from && to ? { edge, from, to } : [];
  });
  const dead = lines.filter(({ edge }) => edge.kind === "dead-letter");
  const columnOf = (box: Box): number => columns.findIndex((column) => column.includes(box));
  const isTopmost = (box: Box): boolean => columns[columnOf(box)]!.every(({ y }) => y >= box.y);
  const looping = dead.filter(
    ({ from, to }) =>
      dead.some((other) => other.from.y < from.y && other.to.y > to.y) ||
      (isTopmost(to) && lines.some((onward) => onward.from === to && onward.to.y <= from.y)),
  );
  looping.sort((a, b) => columnOf(b.to) - columnOf(a.to) || a.to.y - b.to.y);
  return [...new Set(looping.map(({ edge }) => edge.to))].slice(0, MAX_TRUNKS);
}
