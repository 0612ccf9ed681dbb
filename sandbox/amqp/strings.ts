// AMQP's strings are bytes, and clients do put binary ids in them. So that those come back unchanged, a string that
// is not UTF-8 has each high byte mapped to a lone surrogate, as Python's "surrogateescape" does.

import { decodeUtf8 } from "../bytes/text";

const ESCAPE = 0xdc00;
const ESCAPED_BYTE = /[\udc80-\udcff]/u;
const encoder = new TextEncoder();

export function decodeString(bytes: Uint8Array): string {
  return (
    decodeUtf8(bytes) ?? Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : ESCAPE + byte)).join("")
  );
}

export function encodeString(text: string): Uint8Array {
  if (!ESCAPED_BYTE.test(text)) return encoder.encode(text);
  return Uint8Array.from(
    Array.from(text).flatMap((unit) =>
      ESCAPED_BYTE.test(unit) ? unit.charCodeAt(0) - ESCAPE : [...encoder.encode(unit)],
    ),
  );
}
