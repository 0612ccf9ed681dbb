import type { Point } from "../../app/observatory/scene/points";

const STEPS = 40;

function along(controls: Point[], t: number): Point {
  if (controls.length === 1) return controls[0]!;
  const mix = (a: Point, b: Point) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });
  return along(
    controls.slice(1).map((point, index) => mix(controls[index]!, point)),
    t,
  );
}

/** Points close together on a path of the picture, whose commands are M, H, L, Q and C. */
export function pointsOn(path: string): Point[] {
  const points: Point[] = [];
  for (const [, command, text] of path.matchAll(/([A-Z])([^A-Z]+)/g)) {
    const numbers = text!.trim().split(" ").map(Number);
    const last = points.at(-1)!;
    if (command === "H") numbers.push(last.y);
    const controls = numbers.flatMap((x, index) => (index % 2 === 0 ? { x, y: numbers[index + 1]! } : []));
    if (command === "M") points.push(...controls);
    else for (let step = 1; step <= STEPS; step++) points.push(along([last, ...controls], step / STEPS));
  }
  return points;
}

const side = (a: Point, b: Point, c: Point) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
const straddles = (a: Point, b: Point, c: Point, d: Point) => side(a, b, c) > 0 !== side(a, b, d) > 0;

export function cross(one: Point[], other: Point[]): boolean {
  return one
    .slice(1)
    .some((b, i) =>
      other.slice(1).some((d, j) => straddles(one[i]!, b, other[j]!, d) && straddles(other[j]!, d, one[i]!, b)),
    );
}
