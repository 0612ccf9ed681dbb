import type { Field } from "../amqp/field-table";
import { encodeString } from "../amqp/strings";

// RabbitMQ's error texts quote values as Erlang prints them.

export const TYPE_NAMES: Record<Field["type"], string> = {
  t: "bool",
  b: "byte",
  B: "unsignedbyte",
  s: "short",
  u: "unsignedshort",
  I: "signedint",
  i: "unsignedint",
  l: "long",
  f: "float",
  d: "double",
  D: "decimal",
  T: "timestamp",
  S: "longstr",
  x: "binary",
  A: "array",
  F: "table",
  V: "void",
};

const ESCAPES: Record<number, string> = {
  8: "\\b",
  9: "\\t",
  10: "\\n",
  11: "\\v",
  12: "\\f",
  13: "\\r",
  27: "\\e",
  34: '\\"',
  92: "\\\\",
};

function printable(code: number): boolean {
  return (code >= 32 && code <= 126) || (code >= 160 && code <= 255) || code in ESCAPES;
}

function quote(codes: number[]): string {
  return `"${codes.map((code) => ESCAPES[code] ?? String.fromCharCode(code)).join("")}"`;
}

export const codePoints = (text: string): number[] => Array.from(text, (character) => character.codePointAt(0)!);

/** A list of numbers, which Erlang shows as text when it can. */
export function printList(codes: number[]): string {
  return codes.length > 0 && codes.every(printable) ? quote(codes) : `[${codes.join(",")}]`;
}

export function printBinary(value: string | Uint8Array): string {
  const bytes = [...(typeof value === "string" ? encodeString(value) : value)];
  if (bytes.length === 0) return "<<>>";
  if (typeof value === "string" && bytes.some((byte) => byte > 127)) {
    const codes = codePoints(value);
    if (codes.every(printable)) return `<<${quote(codes)}/utf8>>`;
  }
  return `<<${bytes.every(printable) ? quote(bytes) : bytes.join(",")}>>`;
}

function printFloat(value: number): string {
  const withPoint = (digits: string): string => (digits.includes(".") ? digits : `${digits}.0`);
  const [mantissa, exponent] = value.toExponential().split("e");
  const scientific = `${withPoint(mantissa!)}e${Number(exponent)}`;
  const plain = withPoint(String(value));
  return plain.includes("e") || plain.length > scientific.length ? scientific : plain;
}

export function printValue(field: Field): string {
  switch (field.type) {
    case "S":
    case "x":
      return printBinary(field.value);
    case "f":
    case "d":
      return printFloat(field.value);
    case "D":
      return `{${field.value.scale},${field.value.digits}}`;
    case "A":
      return `[${field.value.map(printField).join(",")}]`;
    case "F":
      return `[${Array.from(field.value, ([name, item]) => `{${printBinary(name)},${printField(item).slice(1)}`).join(",")}]`;
    case "V":
      return "undefined";
    default:
      return String(field.value);
  }
}

export function printField(field: Field): string {
  return `{${TYPE_NAMES[field.type]},${printValue(field)}}`;
}
