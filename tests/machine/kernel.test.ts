import fc from "fast-check";
import { expect, test } from "vitest";
import { FileSystem } from "../../sandbox/kernel/file-system";
import { VirtualClock } from "../../sandbox/time/virtual-clock";
import { SEED } from "../support/seeds";

test("timers fire in order of time, and then of setting, unless cancelled", () => {
  const timers = fc.array(fc.record({ delayMs: fc.nat(20), cancelled: fc.boolean() }));
  const property = fc.property(timers, (plans) => {
    const clock = new VirtualClock(0);
    const fired: [number, number][] = [];
    for (const [index, { delayMs, cancelled }] of plans.entries()) {
      const timer = clock.setTimer(delayMs, () => fired.push([clock.now(), index]));
      if (cancelled) timer.cancel();
    }
    clock.advance(20);
    const due = plans.flatMap(({ delayMs, cancelled }, index) => (cancelled ? [] : [[delayMs, index] as const]));
    expect(fired).toEqual(due.toSorted(([a], [b]) => a - b));
    expect(clock.now()).toBe(20);
  });
  fc.assert(property, { seed: SEED });
});

test("appending keeps every byte, and a full disk changes nothing", () => {
  const files = new FileSystem();
  for (let byte = 0; byte < 100; byte++) files.apply({ op: "append", path: "/log", data: Uint8Array.of(byte) });
  expect(() => files.apply({ op: "write", path: "/log", data: new Uint8Array(100 * 2 ** 20) })).toThrow(/96 MiB/);
  expect([...files.read("/log")!]).toEqual(Array.from({ length: 100 }, (_, byte) => byte));
});
