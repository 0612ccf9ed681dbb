import { afterEach, expect, test, vi } from "vitest";
import { Group } from "../../sandbox/broker/cluster/group";
import { simulate } from "./simulation";

const SEEDS = Number(process.env["WARREN_SEEDS"] ?? 200);
const seeds = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

afterEach(() => vi.restoreAllMocks());

test("under random faults no confirmed message is lost, none is invented, and all drains", { timeout: 0 }, () => {
  const runs = seeds(SEEDS).map((seed) => ({ seed, ...simulate(seed) }));
  expect(runs.filter(({ problems }) => problems.length > 0).slice(0, 5)).toEqual([]);
  // The faults must bite, or the above would show nothing.
  expect(runs.filter(({ confirmed }) => confirmed > 20).length).toBeGreaterThan(SEEDS * 0.9);
  expect(runs.filter(({ duplicates }) => duplicates > 0).length).toBeGreaterThan(SEEDS / 2);
});

test("the simulation finds lost messages when less than a majority is enough", () => {
  vi.spyOn(Group.prototype, "majority", "get").mockImplementation(function (this: Group) {
    return Math.max(1, Math.floor(this.members.length / 2));
  });
  const losesOne = (seed: number) => simulate(seed).problems.some((problem) => problem.endsWith("confirmed and lost"));
  expect(seeds(50).some(losesOne)).toBe(true);
});
