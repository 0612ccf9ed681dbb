import type { Json, JsonTable } from "../../events/values";
import { lines } from "../../text/columns";
import { compare, isTable } from "../json";

const FIRST_COLUMNS = ["vhost", "name", "type", "source", "destination", "destination_type", "routing_key"];
/** These are shown whole, where any other object is left out or spread over columns. */
const WHOLE = ["definition", "value"];

/** As Python writes JSON, with a space after each separator. */
function spacedJson(value: Json): string {
  return JSON.stringify(value, undefined, 1).replaceAll(/(,?)\n */g, (_, comma: string) => (comma ? ", " : ""));
}

function cellOf(value: Json): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return value.join(" ");
  return typeof value === "object" ? (value === null ? "" : spacedJson(value)) : String(value);
}

function cellsOf(item: JsonTable, depth: number, prefix = ""): [string, string][] {
  return Object.entries(item).flatMap(([key, value]): [string, string][] => {
    if (!isTable(value) || WHOLE.includes(key)) return [[prefix + key, cellOf(value)]];
    return depth > 1 ? cellsOf(value, depth - 1, `${prefix}${key}.`) : [];
  });
}

/** The heading, and then a row for each item. */
export function gridOf(items: JsonTable[], asked: string[], depth: number): string[][] {
  const rows = items.map((item) => new Map(cellsOf(item, asked.length > 0 ? Infinity : depth)));
  const rank = (column: string): number => FIRST_COLUMNS.indexOf(column) + 1 || Infinity;
  const found = [...new Set(rows.flatMap((row) => [...row.keys()]))].sort((a, b) => rank(a) - rank(b) || compare(a, b));
  const columns = asked.length > 0 ? asked : found;
  return [columns, ...rows.map((row) => columns.map((column) => row.get(column) ?? ""))];
}

function widthsOf(grid: string[][]): number[] {
  return grid[0]!.map((_, column) => grid.reduce((most, row) => Math.max(most, row[column]!.length), 0));
}

function ruled(grid: string[][]): string[] {
  const widths = widthsOf(grid);
  const bar = `+${widths.map((width) => "-".repeat(width + 2)).join("+")}+`;
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(" | ")} |`;
  const centred = grid[0]!.map((name, column) => " ".repeat((widths[column]! - name.length) >> 1) + name);
  return [bar, line(centred), bar, ...grid.slice(1).map(line), bar];
}

function boxed(grid: string[][]): string[] {
  const widths = widthsOf(grid);
  const bar = ([left, middle, right]: string): string =>
    `${left}${widths.map((width) => "─".repeat(width + 2)).join(middle)}${right}`;
  const rows = grid.map((cells) => `│ ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(" │ ")} │`);
  return [bar("┌┬┐"), ...rows.flatMap((row, index) => (index > 0 ? [bar("├┼┤"), row] : row)), bar("└┴┘")];
}

function long([columns = [], ...rows]: string[][]): string[] {
  const gap = `\n${"-".repeat(80)}\n`;
  const width = Math.max(...columns.map(({ length }) => length));
  return [
    gap,
    ...rows.flatMap((row) => [...row.map((cell, index) => `${columns[index]!.padStart(width)}: ${cell}`), gap]),
  ];
}

const FORMATS = new Map<string, (grid: string[][], isQuiet: boolean) => string[]>([
  ["table", ruled],
  ["boxed", boxed],
  ["long", long],
  ["tsv", (grid, isQuiet) => grid.slice(Number(isQuiet)).map((row) => row.join("\t"))],
  [
    "kvp",
    ([columns, ...rows]) => rows.map((row) => row.map((cell, index) => `${columns![index]}="${cell}"`).join(" ")),
  ],
  [
    "bash",
    ([columns, ...rows]) =>
      columns!.includes("name") ? [rows.map((row) => row[columns!.indexOf("name")]).join(" ")] : [],
  ],
]);

/** Undefined if there is no such format. */
export function formatGrid(format: string, grid: string[][], isQuiet: boolean): string | undefined {
  const rows = FORMATS.get(format)?.(grid, isQuiet);
  return rows && lines(rows);
}
