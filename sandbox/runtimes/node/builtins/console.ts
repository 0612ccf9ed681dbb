import { formatWithOptions, inspect } from "node-inspect-extracted";
import { running } from "../running";
import { uptimeMs } from "./perf-hooks";

type Stream = "stdout" | "stderr";
type Printer = (...args: unknown[]) => void;

type Outputs = Partial<Record<Stream, NodeJS.WritableStream>>;

/** Takes `(stdout, stderr)`, or an object with both. */
function Console(first: NodeJS.WritableStream | Outputs, second?: NodeJS.WritableStream): object {
  const { stdout, stderr } = "write" in first ? { stdout: first, stderr: second } : first;
  return createConsole({ stdout, stderr: stderr ?? stdout });
}

export function createConsole(outputs: Outputs = {}): Record<string, unknown> & { log: Printer } {
  const counts = new Map<string, number>();
  const timers = new Map<string, number>();
  let indent = "";

  const printTo =
    (stream: Stream): Printer =>
    (...args) => {
      const output = outputs[stream];
      const text = formatWithOptions({ colors: !output && running().launch.tty[stream] }, ...args);
      const line = `${indent}${indent ? text.replaceAll("\n", `\n${indent}`) : text}\n`;
      if (output) output.write(line);
      else running().process.print(stream, line);
    };
  const log = printTo("stdout");
  const error = printTo("stderr");

  const group: Printer = (...args) => {
    if (args.length > 0) log(...args);
    indent += "  ";
  };
  const timeLog = (label = "default", ...args: unknown[]): void => {
    const start = timers.get(label);
    if (start === undefined) running().process.emitWarning(`No such label '${label}' for console.timeEnd()`);
    else log("%s: %s", label, formatDuration(uptimeMs() - start), ...args);
  };

  return {
    log,
    info: log,
    debug: log,
    error,
    warn: error,
    group,
    groupCollapsed: group,
    groupEnd: () => void (indent = indent.slice(2)),
    dir: (value: unknown, options?: object) =>
      log("%s", inspect(value, { customInspect: false, colors: running().launch.tty.stdout, ...options })),
    table: (data: unknown, columns?: string[]) => (isObject(data) ? log("%s", formatTable(data, columns)) : log(data)),
    trace: (...args: unknown[]) =>
      error("%s", new Error(formatWithOptions({}, ...args)).stack?.replace("Error", "Trace")),
    assert(value: unknown, ...args: unknown[]) {
      const [first, ...rest] = args;
      if (!value) error(args.length > 0 ? `Assertion failed: ${String(first)}` : "Assertion failed", ...rest);
    },
    count(label = "default") {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log(`%s: ${counts.get(label)}`, label);
    },
    countReset: (label = "default") => void counts.delete(label),
    time: (label = "default") => void timers.set(label, uptimeMs()),
    timeLog,
    timeEnd(label = "default") {
      timeLog(label);
      timers.delete(label);
    },
    clear() {
      if (running().launch.tty.stdout) running().write("stdout", "\x1b[1;1H\x1b[0J");
    },
    Console,
    // Loggers write to these where they can.
    get _stdout() {
      return outputs.stdout ?? running().process.stdout;
    },
    get _stderr() {
      return outputs.stderr ?? running().process.stderr;
    },
  };
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function formatDuration(ms: number): string {
  if (ms < 1000) return `${Number(ms.toFixed(3))}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(3)}s`;
  return `${Math.floor(ms / 60_000)}:${((ms % 60_000) / 1000).toFixed(3).padStart(6, "0")} (m:ss.mmm)`;
}

function formatTable(data: object, only: string[] | undefined): string {
  const rows = tableRows(data, only);
  const widths = rows[0]!.map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column]!.length), 0));
  const rule = (left: string, middle: string, right: string): string =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const [heading, ...body] = rows.map((row) => `│ ${row.map((text, at) => text.padEnd(widths[at]!)).join(" │ ")} │`);
  return [rule("┌", "┬", "┐"), heading, rule("├", "┼", "┤"), ...body, rule("└", "┴", "┘")].join("\n");
}

/** The heading comes first. */
function tableRows(data: object, only: string[] | undefined): string[][] {
  const cell = (value: unknown): string => {
    const depth = isObject(value) && !Array.isArray(value) && Object.keys(value).length > 2 ? -1 : 0;
    return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity });
  };
  if (data instanceof Map || data instanceof Set) {
    const heading = data instanceof Map ? ["Key", "Values"] : ["Values"];
    const items = [...data].map((item: unknown) => (data instanceof Map ? (item as unknown[]) : [item]));
    return [["(iteration index)", ...heading], ...items.map((item, index) => [String(index), ...item.map(cell)])];
  }
  const entries = Object.entries(data) as [string, unknown][];
  const columns = only ?? [...new Set(entries.flatMap(([, row]) => (isObject(row) ? Object.keys(row) : [])))];
  const values = entries.some(([, row]) => !isObject(row)) ? ["Values"] : [];
  return [
    ["(index)", ...columns, ...values],
    ...entries.map(([index, row]) => [
      index,
      ...columns.map((column) => (isObject(row) && column in row ? cell(Reflect.get(row, column)) : "")),
      ...values.map(() => (isObject(row) ? "" : cell(row))),
    ]),
  ];
}
