import fc from "fast-check";
import { expect, test } from "vitest";
import { SendBatch } from "../../sandbox/runtimes/send-batch";
import { SEED } from "../support/seeds";

const write = fc.record({
  socket: fc.integer({ min: 1, max: 2 }),
  line: fc.option(fc.integer({ min: 1, max: 2 }), { nil: undefined }),
  size: fc.constantFrom(1, 7, 40_000, 65_536, 70_000),
});

test("every byte leaves in order, with its socket and line, though the caller reuses its buffer", () => {
  fc.assert(
    fc.property(fc.array(write, { maxLength: 12 }), (writes) => {
      const left: string[] = [];
      const label = (socket: number, line: number | undefined, bytes: Uint8Array) =>
        Buffer.from(bytes)
          .toString("latin1")
          .replace(/([^])\1*/g, (run) => `${socket}:${line}:${run[0]}*${run.length} `);
      const batch = new SendBatch(({ socket, source, data }) => left.push(label(socket, source?.line, data)));
      const buffer = new Uint8Array(70_000);
      const written = writes.map(({ socket, line, size }, index) => {
        const bytes = buffer.fill(65 + index).subarray(0, size);
        batch.add(socket, bytes, line === undefined ? undefined : { file: "main", line });
        return label(socket, line, bytes);
      });
      batch.close();
      expect(left.join("")).toBe(written.join(""));
    }),
    { seed: SEED, numRuns: 50 },
  );
});

test("small writes from one line leave as one", () => {
  const sizes: number[] = [];
  const batch = new SendBatch(({ data }) => sizes.push(data.length));
  for (const line of [1, 1, 1, 2]) batch.add(1, new Uint8Array(10), { file: "main", line });
  batch.close();
  expect(sizes).toEqual([30, 10]);
});
