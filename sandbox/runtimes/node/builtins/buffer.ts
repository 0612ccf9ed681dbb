// The `buffer` package, with what Node has gained since, Node's error messages, and faster allocation and UTF-8.

import { Buffer, kMaxLength } from "buffer/";
import { counted } from "../buffer-count";
import { invalidArgument, outOfRange } from "../errors";

const INSPECT_MAX_BYTES = 50;
/** V8's. Without it safer-buffer, which Express loads, asks `process.binding`. */
const MAX_STRING_LENGTH = 2 ** 29 - 24;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** The package sets the prototype of each new array, which is slow. As in Node, a subclass is born with it. */
class FastBuffer extends Uint8Array {}
const prototype = Object.defineProperties(
  FastBuffer.prototype,
  Object.getOwnPropertyDescriptors(Buffer.prototype),
) as Buffer;
Object.assign(Buffer, { prototype });

/** Small buffers are cut from a larger one, since memory for each of its own costs more than a message does. */
const POOL_BYTES = 8192;
let pool = new ArrayBuffer(0);
let poolUsed = 0;

/** Unlike Node's, the bytes are always zero. */
function allocUnsafe(size: number): unknown {
  if (!Number.isInteger(size) || size < 0 || size > POOL_BYTES / 2) return Buffer.alloc(size);
  if (poolUsed + size >= pool.byteLength) [pool, poolUsed] = [new ArrayBuffer(POOL_BYTES), 0];
  const bytes = new FastBuffer(pool, poolUsed, size);
  poolUsed += Math.ceil(size / 8) * 8;
  return bytes;
}

function clamp(index: number, length: number): number {
  const whole = Math.trunc(index) || 0;
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
}

function subarray(this: Buffer, start = 0, end = this.length): unknown {
  const from = clamp(start, this.length);
  return new FastBuffer(
    this.buffer as ArrayBuffer,
    this.byteOffset + from,
    Math.max(clamp(end, this.length) - from, 0),
  );
}

/** Copying all of a buffer, as amqplib does for each frame, needs no view of it. */
function copy(this: Buffer, target: Uint8Array, at = 0, start?: number, end?: number): unknown {
  const isWhole = start === undefined && end === undefined && at >= 0 && at + this.length <= target.length;
  if (!isWhole) return original.copy.call(this, target, at, start, end);
  target.set(this, at);
  return this.length;
}

type Untyped = (this: unknown, ...args: unknown[]) => unknown;
const original = {
  alloc: Reflect.get(Buffer, "alloc") as Untyped,
  from: Reflect.get(Buffer, "from") as Untyped,
  byteLength: Reflect.get(Buffer, "byteLength") as Untyped,
  copy: Reflect.get(prototype, "copy") as Untyped,
  toString: Reflect.get(prototype, "toString") as Untyped,
};

const isUtf8 = (encoding: unknown): boolean => encoding === undefined || encoding === "utf8" || encoding === "utf-8";

/** Below this, calling into the browser costs more than it saves. */
const NATIVE_TEXT_LENGTH = 48;

/** Shares the bytes. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return new FastBuffer(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length) as Buffer;
}

const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

function fromAscii(text: string): unknown {
  const bytes = allocUnsafe(text.length) as Uint8Array;
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function isBufferSource(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  const primitive: unknown = value.valueOf?.();
  return "length" in value || "byteLength" in value || "data" in value || typeof primitive === "string";
}

Object.assign(Buffer, {
  allocUnsafe,
  alloc: (size: number, fill?: unknown, encoding?: unknown) =>
    fill === undefined && Number.isInteger(size) ? counted(new FastBuffer(size)) : original.alloc(size, fill, encoding),
  from(value: unknown, encoding?: unknown, length?: unknown): unknown {
    if (typeof value === "string" && isUtf8(encoding)) {
      return value.length <= NATIVE_TEXT_LENGTH && isAscii(value)
        ? fromAscii(value)
        : asBuffer(counted(encoder.encode(value)));
    }
    if (isBufferSource(value)) return original.from(value, encoding === "base64url" ? "base64" : encoding, length);
    const expected = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
    throw invalidArgument("first", expected, value);
  },
  byteLength(value: unknown, encoding?: unknown): unknown {
    return typeof value === "string" && isUtf8(encoding) && isAscii(value)
      ? value.length
      : original.byteLength(value, encoding);
  },
});

function toString(this: Buffer, encoding?: string, start?: number, end?: number): unknown {
  if (encoding === "base64url") {
    return this.toString("base64", start, end).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  }
  const isWhole = start === undefined && end === undefined;
  if (isWhole && isUtf8(encoding) && this.length > NATIVE_TEXT_LENGTH) return decoder.decode(this);
  return original.toString.call(this, encoding, start, end);
}

function inspectBuffer(this: Buffer): string {
  const shown = this.toString("hex", 0, INSPECT_MAX_BYTES).replace(/..(?!$)/g, "$& ");
  const hidden = this.length - INSPECT_MAX_BYTES;
  return `<Buffer ${shown}${hidden > 0 ? ` ... ${hidden} more byte${hidden > 1 ? "s" : ""}` : ""}>`;
}

Object.assign(prototype, {
  toString,
  copy,
  subarray,
  slice: subarray,
  [Symbol.for("nodejs.util.inspect.custom")]: inspectBuffer,
});

// amqplib leaves it to these to refuse a priority or a prefetch count that does not fit its field.
for (const name of Object.getOwnPropertyNames(prototype)) {
  const [, unsigned, bits] = /^write(U?)Int(8|16|32)(?:BE|LE)?$/i.exec(name) ?? [];
  if (!bits) continue;
  const write = Reflect.get(prototype, name) as Untyped;
  const min = unsigned ? 0 : -(2 ** (Number(bits) - 1));
  const max = min + 2 ** Number(bits) - 1;
  Reflect.set(prototype, name, function (this: Buffer, value: number, offset?: number): unknown {
    if (value < min || value > max) throw outOfRange("value", `>= ${min} and <= ${max}`, value);
    return write.call(this, value, offset);
  });
}

/** So that a program cannot find the last one's bytes behind a buffer of its own. */
export function emptyPool(): void {
  pool = new ArrayBuffer(0);
}

/** Text or bytes, as `write` functions take them. */
export function toBytes(data: unknown, encoding?: BufferEncoding | null, name = "data"): Buffer {
  if (typeof data === "string") return Buffer.from(data, encoding ?? undefined);
  if (ArrayBuffer.isView(data)) return asBuffer(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  throw invalidArgument(`"${name}"`, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

export { Buffer };
export const buffer = {
  Buffer,
  Blob,
  atob,
  btoa,
  kMaxLength,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH },
};
