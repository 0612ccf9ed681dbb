import fc from "fast-check";
import { expect, test } from "vitest";
import { AmqpError, MalformedBytes } from "../../sandbox/amqp/amqp-error";
import { ByteReader } from "../../sandbox/amqp/byte-reader";
import { ByteWriter } from "../../sandbox/amqp/byte-writer";
import type { Domain } from "../../sandbox/amqp/domains";
import {
  type Field,
  type FieldTable,
  MAX_TABLE_DEPTH,
  readEntries,
  readTable,
  writeTable,
} from "../../sandbox/amqp/field-table";
import { FrameParser } from "../../sandbox/amqp/frame-parser";
import { readArguments, readMethodName, writeMethod } from "../../sandbox/amqp/method-codec";
import { type Method, METHODS } from "../../sandbox/amqp/methods";
import { decodeProperties, encodeProperties, PROPERTIES } from "../../sandbox/amqp/properties";
import { decodeString, encodeString } from "../../sandbox/amqp/strings";
import { rawFrame } from "../broker/wire-client";
import { SEED } from "../support/seeds";

fc.configureGlobal({ seed: SEED, numRuns: 300 });

const text = fc.oneof(
  fc.string({ unit: "grapheme", maxLength: 8 }),
  fc.string({ maxLength: 30 }),
  fc.uint8Array().map(decodeString),
);
const unsigned = (bits: number) => fc.integer({ min: 0, max: 2 ** bits - 1 });
const signed = (bits: number) => fc.integer({ min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 });
const timestamp = fc.bigInt(0n, 2n ** 64n - 1n);
const typed = (type: string, value: fc.Arbitrary<unknown>) => value.map((item) => ({ type, value: item }) as Field);

const { table } = fc.letrec<{ table: FieldTable; field: Field }>((tie) => ({
  table: fc.array(fc.tuple(text, tie("field")), { maxLength: 4 }).map((entries) => new Map(entries)),
  field: fc.oneof(
    { maxDepth: 3 },
    typed("t", fc.boolean()),
    typed("b", signed(8)),
    typed("B", unsigned(8)),
    typed("s", signed(16)),
    typed("u", unsigned(16)),
    typed("I", signed(32)),
    typed("i", unsigned(32)),
    typed("l", fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)),
    typed("f", fc.float()),
    typed("d", fc.double()),
    typed("D", fc.record({ scale: unsigned(8), digits: unsigned(32) })),
    typed("T", timestamp),
    typed("S", text),
    typed("x", fc.uint8Array()),
    typed("V", fc.constant(null)),
    typed("A", fc.array(tie("field"), { maxLength: 3 })),
    typed("F", tie("table")),
  ),
}));

const VALUES = {
  bit: fc.boolean(),
  octet: unsigned(8),
  short: unsigned(16),
  long: unsigned(32),
  longlong: fc.maxSafeNat(),
  timestamp,
  shortstr: text,
  longstr: text,
  table,
};
const valuesOf = (fields: Record<string, Domain>) =>
  Object.fromEntries(Object.entries(fields).map(([name, domain]) => [name, VALUES[domain] as fc.Arbitrary<unknown>]));

function written(write: (writer: ByteWriter) => void) {
  const writer = new ByteWriter();
  write(writer);
  return new ByteReader(writer.finish());
}

test("any bytes survive as text", () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => {
      expect(encodeString(decodeString(bytes))).toEqual(bytes);
    }),
  );
});

test("a table keeps its values and their wire types", () => {
  fc.assert(
    fc.property(table, (value) => {
      expect(readTable(written((writer) => writeTable(writer, value)))).toEqual(value);
    }),
  );
});

test("every method round-trips", () => {
  for (const [name, [, , fields]] of Object.entries(METHODS)) {
    for (const values of fc.sample(fc.record(valuesOf(fields)), 20)) {
      const method = { name, ...values } as Method;
      const reader = written((writer) => writeMethod(writer, method));
      expect(readArguments(reader, readMethodName(reader)!)).toEqual(method);
    }
  }
});

test("any set of properties round-trips", () => {
  fc.assert(
    fc.property(fc.record(valuesOf(PROPERTIES), { requiredKeys: [] }), (properties) => {
      expect(decodeProperties(encodeProperties(properties))).toEqual(properties);
    }),
  );
});

test("frames parse alike wherever the bytes are split", () => {
  const frame = fc.tuple(unsigned(8), unsigned(16), fc.uint8Array({ maxLength: 40 }));
  fc.assert(
    fc.property(fc.array(frame), fc.array(fc.nat(30), { size: "medium" }), (frames, cuts) => {
      let rest = Buffer.concat(frames.map((parts) => rawFrame(...parts)));
      const parser = new FrameParser();
      const parsed = [];
      for (const cut of [...cuts, Infinity]) {
        parser.push(rest.subarray(0, cut));
        rest = rest.subarray(cut);
        while (parser.next(100) === "frame")
          parsed.push([parser.type, parser.channel, parser.payload.copy(parser.size)]);
      }
      expect(parsed).toEqual(frames);
    }),
  );
});

test("a damaged table is read or refused as malformed, and nothing else", () => {
  fc.assert(
    fc.property(table, fc.array(fc.tuple(fc.nat(), unsigned(8)), { minLength: 1, maxLength: 4 }), (value, damage) => {
      const { bytes } = written((writer) => writeTable(writer, value));
      for (const [at, byte] of damage) bytes[at % bytes.length] = byte;
      try {
        return readTable(new ByteReader(bytes)) instanceof Map;
      } catch (error) {
        return error instanceof MalformedBytes;
      }
    }),
    { numRuns: 2000 },
  );
});

test("nesting is limited", () => {
  const nested = (depth: number): FieldTable =>
    new Map([["a", depth > 1 ? { type: "F", value: nested(depth - 1) } : { type: "V", value: null }]]);
  const read = (depth: number) => readEntries(written((writer) => writeTable(writer, nested(depth))).section());
  expect(read(MAX_TABLE_DEPTH).size).toBe(1);
  expect(() => read(MAX_TABLE_DEPTH + 1)).toThrow("nested more than 100 deep");
});

test("a reply text fits 255 bytes without splitting a character", () => {
  const { replyText } = new AmqpError("NOT_FOUND", "🐇".repeat(200));
  expect(replyText).toBe(`NOT_FOUND - ${"🐇".repeat(60)}...`);
});
