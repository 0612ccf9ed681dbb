import fc from "fast-check";
import { expect, test } from "vitest";
import { WriteBatch } from "../../sandbox/runtimes/write-batch";
import { SEED } from "../support/seeds";

const write = fc.record({
  socket: fc.constantFrom(1, 2, "stdout" as const, "stderr" as const),
  line: fc.option(fc.integer({ min: 1, max: 2 }), { nil: undefined }),
  size: fc.constantFrom(1, 7, 40_000, 65_536, 70_000),
});

test("every byte leaves in order, with its place and line, though the caller reuses its buffer", () => {
  fc.assert(
    fc.property(fc.array(write, { maxLength: 12 }), (writes) => {
      const left: string[] = [];
      const label = (socket: number | string, line: number | undefined, bytes: Uint8Array) =>
        Buffer.from(bytes)
          .toString("latin1")
          .replace(/([^])\1*/g, (run) => `${socket}:${line}:${run[0]}*${run.length} `);
      const batch = new WriteBatch((effect) =>
        left.push(
          effect.type === "send"
            ? label(effect.socket, effect.source?.line, effect.data)
            : label(effect.stream, undefined, effect.data),
        ),
      );
      const buffer = new Uint8Array(70_000);
      const written = writes.map(({ socket, line, size }, index) => {
        const bytes = buffer.fill(65 + index).subarray(0, size);
        const source = line === undefined ? undefined : { file: "main", line };
        const isOutput = typeof socket === "string";
        batch.add(isOutput ? { type: "output", stream: socket } : { type: "send", socket, source }, bytes);
        return label(socket, isOutput ? undefined : line, bytes);
      });
      batch.close();
      expect(left.join("")).toBe(written.join(""));
    }),
    { seed: SEED, numRuns: 50 },
  );
});

test("small writes from one line leave as one", () => {
  const sizes: number[] = [];
  const batch = new WriteBatch(({ data }) => sizes.push(data.length));
  for (const line of [1, 1, 1, 2])
    batch.add({ type: "send", socket: 1, source: { file: "main", line } }, new Uint8Array(10));
  batch.close();
  expect(sizes).toEqual([30, 10]);
});
