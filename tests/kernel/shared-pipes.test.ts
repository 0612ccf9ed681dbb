import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../sandbox/kernel/limits";
import { SharedPipes, type PipeInput } from "../../sandbox/kernel/shared-pipes";
import { SEED } from "../support/seeds";

const ON_PIPE = { type: "pipe", pipe: "p" } as const;

function user(pid: number) {
  const [heard, limits]: [PipeInput[], string[]] = [[], []];
  return {
    pid,
    heard,
    limits,
    give: (input: PipeInput) => void heard.push(input),
    exceed: (limit: string) => void limits.push(limit),
  };
}

function pipeFrom(writer: number, readers: number[]) {
  const pipes = new SharedPipes();
  pipes.apply({ ...ON_PIPE, op: "hold", end: "write", pid: writer }, user(writer));
  for (const pid of readers) pipes.apply({ ...ON_PIPE, op: "hold", end: "read", pid }, user(writer));
  return pipes;
}

test("each byte reaches one reader, in order", () => {
  const step = fc.oneof(fc.uint8Array({ minLength: 1 }), fc.tuple(fc.constantFrom(0, 1), fc.nat(20)));
  const inOrder = fc.property(fc.array(step), (steps) => {
    const [pipes, readers] = [pipeFrom(1, [2, 3]), [user(2), user(3)]];
    const [written, read]: [number[], number[]] = [[], []];
    for (const each of [...steps, [0, 10_000] as const]) {
      if (each instanceof Uint8Array) {
        written.push(...each);
        pipes.apply({ ...ON_PIPE, op: "write", data: each }, user(1));
      } else {
        const reader = readers[each[0]]!;
        pipes.apply({ ...ON_PIPE, op: "read", bytes: each[1] }, reader);
        read.push(...reader.heard.findLast(({ data }) => data)!.data!);
      }
    }
    expect(read).toEqual(written);
  });
  fc.assert(inOrder, { seed: SEED });
});

test("a reader hears when the last writer has ended", () => {
  const [pipes, reader] = [pipeFrom(1, [2]), user(2)];
  pipes.apply({ ...ON_PIPE, op: "read", bytes: 1 }, reader);
  pipes.release(1);
  expect(reader.heard.map(({ hasWriter }) => hasWriter)).toEqual([true, false]);
});

test("a writer whose bytes nobody reads is stopped at the limit", () => {
  const [pipes, writer] = [pipeFrom(1, [2]), user(1)];
  const data = new Uint8Array(LIMITS.socketBacklogBytes / 128);
  for (let count = 0; count <= 128; count++) pipes.apply({ ...ON_PIPE, op: "write", data }, writer);
  expect(writer.limits).toEqual(["it wrote 128 MiB more to pipes than was read"]);
});
