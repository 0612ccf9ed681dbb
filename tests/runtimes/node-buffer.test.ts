import fc from "fast-check";
import { expect, test } from "vitest";
import { Buffer as OurBuffer } from "../../sandbox/runtimes/node/builtins/buffer";
import { SEED } from "../support/seeds";

const index = fc.option(fc.integer({ min: -400, max: 400 }), { nil: undefined });

test("the fast paths of Buffer give what Node's Buffer gives", () => {
  const property = fc.property(
    fc.oneof(fc.string({ unit: "grapheme", maxLength: 80, size: "max" }), fc.string({ maxLength: 60, size: "max" })),
    index,
    index,
    (text, start, end) => {
      const observe = (kind: BufferConstructor) => {
        const bytes = kind.from(text);
        const target = kind.allocUnsafe(100).fill(0);
        const part = bytes.subarray(start, end);
        return [kind.byteLength(text), bytes.toString(), part.toString("base64url"), part.copy(target, 3), [...target]];
      };
      expect(observe(OurBuffer)).toEqual(observe(Buffer));
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 300 });
});

test("an integer is written, or refused, as by Node's Buffer", () => {
  const method = fc.constantFrom(
    "writeUInt8",
    "writeUint16BE",
    "writeUInt32LE",
    "writeInt8",
    "writeInt16BE",
    "writeInt32BE",
  );
  const value = fc.oneof(fc.integer({ min: -300, max: 300 }), fc.integer(), fc.maxSafeInteger());
  const property = fc.property(method, value, (name, number) => {
    const observe = (kind: BufferConstructor) => {
      const bytes = kind.alloc(5);
      try {
        return [bytes[name](number, 1), ...bytes];
      } catch (error: any) {
        return [error.name, error.code, error.message];
      }
    };
    expect(observe(OurBuffer)).toEqual(observe(Buffer));
  });
  fc.assert(property, { seed: SEED, numRuns: 300 });
});
