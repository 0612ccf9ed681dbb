import type { Engine, Pointer } from "./engine";

const [INTEGER, FLOAT, TEXT, BLOB] = [1, 2, 3, 4];
/** Tells SQLite to copy the bytes. */
const TRANSIENT = -1;

/** Reads a column, given a statement and an index, or else an argument of a function. */
export function readValue(engine: Engine, from: "column" | "value", place: number[], asBigInt = false): unknown {
  const get = <Result = number>(what: string): Result => engine.call<Result>(`${from}_${what}`, ...place);
  switch (get("type")) {
    case INTEGER: {
      const value = get<bigint>("int64");
      if (asBigInt) return value;
      if (Number.isSafeInteger(Number(value))) return Number(value);
      const message = `Value is too large to be represented as a JavaScript number: ${value}`;
      throw engine.host.codedError("ERR_OUT_OF_RANGE", message, {}, RangeError);
    }
    case FLOAT:
      return get("double");
    case TEXT:
      return engine.text(get("text"), get("bytes"));
    case BLOB:
      return engine.bytes(get("blob"), get("bytes")).slice();
    default:
      return null;
  }
}

/** Binds a parameter, or else gives a function's result. Undefined if SQLite has no such type. */
export function writeValue(
  engine: Engine,
  to: "bind" | "result",
  place: Pointer[],
  value: unknown,
): number | undefined {
  const put = (what: string, ...args: (number | bigint)[]): number =>
    engine.call<number | undefined>(`${to}_${what}`, ...place, ...args) ?? 0;
  if (value === null) return put("null");
  if (typeof value === "number") return put("double", value);
  if (typeof value === "string") return engine.withBytes(value, (at, length) => put("text", at, length, TRANSIENT));
  if (typeof value === "bigint") {
    if (BigInt.asIntN(64, value) === value) return put("int64", value);
    throw engine.host.codedError("ERR_INVALID_ARG_VALUE", "BigInt value is too large to bind.", {}, TypeError);
  }
  if (!ArrayBuffer.isView(value)) return undefined;
  const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return engine.withBytes(bytes, (at, length) => put("blob", at, length, TRANSIENT));
}
