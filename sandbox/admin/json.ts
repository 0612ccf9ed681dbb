import { fromBase64 } from "../bytes/base64";
import type { Json, JsonTable } from "../events/values";

/** Far above any real document, and far below what would exhaust the stack of the code that walks it. */
export const MAX_JSON_DEPTH = 64;

export function isTable(value: unknown): value is JsonTable {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function nestsDeeperThan(value: Json, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeperThan(item, levels - 1));
}

/** Throws a SyntaxError that names the cause. */
export function parseJsonObject(text: string): JsonTable {
  const value: unknown = JSON.parse(text.replace(/^\uFEFF/, ""));
  if (!isTable(value)) throw new SyntaxError("Expected a JSON object, in { }");
  if (nestsDeeperThan(value, MAX_JSON_DEPTH)) throw new SyntaxError(`Nested more than ${MAX_JSON_DEPTH} levels deep`);
  return value;
}

/** Undefined for text that is not base64. */
export function parseBase64(text: string): Uint8Array | undefined {
  try {
    return fromBase64(text);
  } catch {
    return undefined;
  }
}

/** Orders as RabbitMQ does: by code unit, not by locale. */
export function compare(a: Json | undefined, b: Json | undefined): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  const [left, right] = [a, b].map((value) => (typeof value === "string" ? value : JSON.stringify(value ?? null)));
  return left! < right! ? -1 : Number(left! > right!);
}

export function sortedBy<Row extends JsonTable>(rows: Row[], ...keys: string[]): Row[] {
  return rows.toSorted((a, b) => keys.reduce((order, key) => order || compare(a[key], b[key]), 0));
}

export function withSortedKeys(table: JsonTable): JsonTable {
  return Object.fromEntries(Object.entries(table).sort(([a], [b]) => compare(a, b)));
}

export function pick(table: JsonTable, keys: string[]): JsonTable {
  return Object.fromEntries(keys.filter((key) => Object.hasOwn(table, key)).map((key) => [key, table[key]!]));
}

/** Tags come as a list, or as one text with commas. */
export function tagList(tags: string | string[]): string[] {
  return (typeof tags === "string" ? tags.split(",") : tags).map((tag) => tag.trim()).filter((tag) => tag !== "");
}
