import { afterEach, expect, test, vi } from "vitest";
import { Group } from "../../sandbox/broker/cluster/group";
import { seeds, simulationSeeds } from "../support/seeds";
import { simulate } from "./simulation";

afterEach(() => vi.restoreAllMocks());

test("under random faults no confirmed message is lost, none is invented, and all drains", { timeout: 0 }, () => {
  const runs = simulationSeeds(200).map((seed) => ({ seed, ...simulate(seed) }));
  expect(runs.filter(({ problems }) => problems.length > 0).slice(0, 5)).toEqual([]);
  // The faults must bite, or the above would show nothing.
  expect(runs.filter(({ confirmed }) => confirmed > 20).length).toBeGreaterThan(runs.length * 0.9);
  expect(runs.filter(({ duplicates }) => duplicates > 0).length).toBeGreaterThan(runs.length / 2);
});

test("the simulation finds lost messages when less than a majority is enough", () => {
  vi.spyOn(Group.prototype, "majority", "get").mockImplementation(function (this: Group) {
    return Math.max(1, Math.floor(this.members.length / 2));
  });
  const losesOne = (seed: number) => simulate(seed).problems.some((problem) => problem.endsWith("confirmed and lost"));
  expect(seeds(50).some(losesOne)).toBe(true);
});
