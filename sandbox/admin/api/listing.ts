// The query parameters that every list takes: columns, sort, sort_reverse, name, use_regex, page and page_size.

import { matchesPattern } from "../../broker";
import { compileExpression } from "../../text/regular-expression";
import type { Json, JsonTable } from "../../events/values";
import { compare, isTable, sortedBy } from "../json";
import { badRequest, HttpError } from "./responses";

type Query = Map<string, string>;

const DEFAULT_PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 500;

/** A column such as `message_stats.publish` reaches into nested objects. */
function select(value: Json, columns: string[][]): Json {
  if (Array.isArray(value)) return value.map((item) => select(item, columns));
  if (!isTable(value) || columns.some((path) => path.length === 0)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => {
      const below = columns.filter((path) => path[0] === key).map((path) => path.slice(1));
      return below.length > 0 ? [[key, select(item, below)]] : [];
    }),
  );
}

export function selectColumns(value: Json, query: Query): Json {
  const columns = query
    .get("columns")
    ?.split(",")
    .map((column) => column.split("."));
  return columns ? select(value, columns) : value;
}

function sorted(rows: JsonTable[], order: string[], query: Query): JsonTable[] {
  const result = sortedBy(rows, ...order);
  const path = query.get("sort")?.split(".");
  if (path) {
    const valueOf = (row: JsonTable): Json =>
      path.reduce<Json>((value, key) => (isTable(value) ? (value[key] ?? 0) : 0), row);
    result.sort((a, b) => compare(valueOf(a), valueOf(b)));
  }
  return query.get("sort_reverse") === "true" ? result.reverse() : result;
}

function nameFilter(query: Query): (name: string) => boolean {
  const wanted = query.get("name") ?? "";
  if (query.get("use_regex") !== "true") return (name) => name.toLowerCase().includes(wanted.toLowerCase());
  if (!compileExpression(wanted)) throw badRequest(`'${wanted}' is not a valid regular expression`);
  return (name) => matchesPattern(`(?i)${wanted}`, name);
}

export function listing(rows: JsonTable[], order: string[], query: Query): Json {
  const all = sorted(rows, order, query);
  if (!query.has("page")) return selectColumns(all, query);

  const page = Number(query.get("page"));
  const size = Number(query.get("page_size") ?? DEFAULT_PAGE_SIZE);
  if (![page, size].every((number) => Number.isInteger(number) && number > 0) || size > MAX_PAGE_SIZE) {
    throw badRequest("Pagination parameters are invalid");
  }
  const matches = nameFilter(query);
  const kept = all.filter(({ name }) => typeof name !== "string" || matches(name));
  const items = kept.slice((page - 1) * size, page * size);
  if (items.length === 0 && page > 1) {
    const reason = `Page out of range, page: ${page} page size: ${size}, len: ${kept.length}`;
    throw new HttpError(400, "page_out_of_range", reason);
  }
  return {
    filtered_count: kept.length,
    item_count: items.length,
    items: selectColumns(items, query),
    page,
    page_count: Math.ceil(kept.length / size),
    page_size: size,
    total_count: all.length,
  };
}
