import type { Field } from "../../amqp/field-table";
import { fieldToJson, TYPE_NAMES } from "../../broker";
import type { Json } from "../../events/values";
import type { Cell, Table } from "./command";

export interface Formatter {
  /** For output that programs read, which has no progress lines. */
  quiet?: boolean;
  lines(this: void, table: Table, headers: boolean): string[];
}

/** Names come from programs, so they must neither break a row nor steer the terminal. */
function escaped(text: string): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return text.replaceAll(
    /[\p{Cc}]/gu,
    (character) => ({ "\n": "\\n", "\r": "\\r", "\t": "\\t" })[character] ?? octal(character),
  );
}

function fieldText(field: Field): string {
  if (field.type === "F")
    return `[${Array.from(field.value, ([name, item]) => `{"${name}",${fieldText(item)}}`).join(",")}]`;
  if (field.type === "A") return `[${field.value.map(fieldText).join(",")}]`;
  const value = fieldToJson(field);
  return typeof value === "string" ? `"${value}"` : (JSON.stringify(value ?? undefined) ?? "undefined");
}

function cellText(cell: Cell | undefined): string {
  if (cell == null) return "";
  if (cell instanceof Map) return escaped(fieldText({ type: "F", value: cell }));
  if (Array.isArray(cell)) return `[${cell.map(cellText).join(", ")}]`;
  if (typeof cell !== "object") return escaped(String(cell));
  const term = (value: Json): string => (typeof value === "string" ? `<<"${escaped(value)}">>` : cellText(value));
  return `[${Object.entries(cell)
    .map(([name, value]) => `{${term(name)}, ${term(value)}}`)
    .join(", ")}]`;
}

function cellJson(cell: Cell | undefined): Json {
  if (!(cell instanceof Map)) return cell ?? "";
  return Array.from(cell, ([name, field]) => [
    name,
    TYPE_NAMES[field.type],
    field.type === "F" ? cellJson(field.value) : fieldToJson(field),
  ]);
}

function grid({ columns, rows }: Table, headers: boolean): string[][] {
  const body = rows.map((row) => columns.map((column) => cellText(row[column])));
  return headers && rows.length > 0 ? [columns, ...body] : body;
}

function boxed(table: Table): string[] {
  const rows = grid(table, true);
  if (rows.length === 0) return [];
  const widths = table.columns.map((_, i) => rows.reduce((widest, row) => Math.max(widest, row[i]!.length), 0));
  const rule = ([left, middle, right]: string): string =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const lines = rows.map((row) => `│ ${row.map((text, i) => text.padEnd(widths[i]!)).join(" │ ")} │`);
  return [rule("┌┬┐"), lines.join(`\n${rule("├┼┤")}\n`), rule("└┴┘")];
}

export const FORMATTERS = new Map<string, Formatter>(
  Object.entries({
    table: {
      lines: (table, headers) =>
        table.gathered && table.rows.length === 0 ? [""] : grid(table, headers).map((row) => row.join("\t")),
    },
    pretty_table: { lines: boxed },
    csv: {
      quiet: true,
      lines: (table) => grid(table, true).map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join(",")),
    },
    json: {
      quiet: true,
      lines({ columns, rows, gathered }) {
        if (gathered && rows.length === 0) return ["[]"];
        const objects = rows.map((row) => Object.fromEntries(columns.map((column) => [column, cellJson(row[column])])));
        return ["[", ...objects.map((object, i) => (i > 0 ? "," : "") + JSON.stringify(object)), "]"];
      },
    },
  } satisfies Record<string, Formatter>),
);
