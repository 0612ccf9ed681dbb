import { dirname } from "pathe";
import { Channel } from "../shell/channel";
import { withCharacterClasses } from "../shell/patterns";
import type { Call, Tools } from "./call";
import { interpretEscapes } from "../text/escapes";
import { lines } from "../text/columns";
import { Options } from "./options";
import { decodeText } from "../bytes/text";
import { ToolError } from "../shell/tool-error";

const LINE_FEED = 10;

function inputsOf(options: Options): string[] {
  return options.operands.length > 0 ? options.operands : ["-"];
}

/** Each line keeps its line feed. */
function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

async function allLines(call: Call, options: Options): Promise<string[]> {
  const all: string[] = [];
  for (const name of inputsOf(options)) for await (const line of call.lines(name)) all.push(line.replace(/\n$/, ""));
  return all;
}

async function cat(call: Call): Promise<number> {
  const options = call.options("n,number");
  let number = 0;
  return call.forEachInput(inputsOf(options), async (name) => {
    if (!options.has("n")) for await (const chunk of call.chunks(name)) call.print(chunk);
    else for await (const line of call.lines(name)) call.print(`${String(++number).padStart(6)}\t${line}`);
  });
}

/** `-5` is short for `-n 5`. */
function countOptions(call: Call, spec: string): Options {
  const args = call.args.map((arg, index) =>
    /^-[nc]$/.test(call.args[index - 1] ?? "") ? arg : arg.replace(/^-(?=\d)/, "-n"),
  );
  return new Options(call.name, args, `n,lines= c,bytes= ${spec}`);
}

/** Names the file before its output, where there are several. */
function titles(call: Call, names: string[]): (name: string) => void {
  let current: string | undefined;
  return (name) => {
    if (names.length > 1 && name !== current) call.print(`${current === undefined ? "" : "\n"}==> ${name} <==\n`);
    current = name;
  };
}

async function head(call: Call): Promise<number> {
  const options = countOptions(call, "");
  const title = titles(call, options.operands);
  return call.forEachInput(inputsOf(options), async (name) => {
    let left = options.number("c") ?? options.number("n") ?? 10;
    title(name);
    if (left < 0) {
      const bytes = await call.bytes(name);
      return call.print(
        options.has("c") ? bytes.subarray(0, left) : splitLines(decodeText(bytes)).slice(0, left).join(""),
      );
    }
    if (left === 0) return;
    for await (const piece of options.has("c") ? call.chunks(name) : call.lines(name)) {
      call.print(typeof piece === "string" ? piece : piece.subarray(0, left));
      left -= typeof piece === "string" ? 1 : piece.length;
      if (left <= 0) break;
    }
  });
}

async function tail(call: Call): Promise<number> {
  const options = countOptions(call, "f,follow F");
  const count = Math.abs(options.number("c") ?? options.number("n") ?? 10);
  const fromStart = (options.value("c") ?? options.value("n"))?.startsWith("+");
  const startIn = (length: number): number => Math.max(0, fromStart ? count - 1 : length - count);
  const title = titles(call, options.operands);
  const shownBytes = new Map(options.has("F") ? options.operands.map((name) => [name, 0]) : []);
  const status = await call.forEachInput(inputsOf(options), async (name) => {
    const bytes = await call.bytes(name);
    const all = splitLines(decodeText(bytes));
    title(name);
    call.print(options.has("c") ? bytes.subarray(startIn(bytes.length)) : all.slice(startIn(all.length)).join(""));
    if (name !== "-") shownBytes.set(name, bytes.length);
  });
  if (!(options.has("f") || options.has("F")) || shownBytes.size === 0) return status;

  const news = new Channel<true>();
  const followed = new Set([...shownBytes.keys()].map((name) => call.path(name)));
  const unsubscribe = call.files.subscribe((change) => followed.has(change.path) && news.push(true));
  try {
    for (;;) {
      for (const [name, shown] of shownBytes) {
        const bytes = call.files.read(call.path(name));
        if (!bytes || bytes.length === shown) continue;
        if (bytes.length < shown) call.warn(`tail: ${name}: file truncated`);
        shownBytes.set(name, bytes.length);
        title(name);
        call.print(bytes.slice(bytes.length < shown ? 0 : shown));
      }
      await call.task.wait(news.next());
      await call.task.pace();
    }
  } finally {
    unsubscribe();
  }
}

async function wc(call: Call): Promise<number> {
  const options = call.options("l,lines w,words m,chars c,bytes");
  const asked = options.given.length > 0 ? ["l", "w", "m", "c"].filter((name) => options.has(name)) : ["l", "w", "c"];
  const rows: { name: string; counts: number[] }[] = [];
  let size = 0;
  const status = await call.forEachInput(inputsOf(options), async (name) => {
    const bytes = await call.bytes(name);
    const measures: Record<string, () => number> = {
      l: () => bytes.reduce((sum, byte) => sum + Number(byte === LINE_FEED), 0),
      w: () => decodeText(bytes).match(/\S+/g)?.length ?? 0,
      m: () => Array.from(decodeText(bytes)).length,
      c: () => bytes.length,
    };
    size += bytes.length;
    rows.push({ name: name === "-" ? "" : ` ${name}`, counts: asked.map((measure) => measures[measure]!()) });
  });
  if (options.operands.length > 1) {
    rows.push({ name: " total", counts: asked.map((_, at) => rows.reduce((sum, row) => sum + row.counts[at]!, 0)) });
  }
  const alone = asked.length === 1 && rows.length === 1;
  const width = alone ? 0 : options.operands.length === 0 ? 7 : String(size).length;
  call.print(lines(rows.map(({ name, counts }) => counts.map((n) => String(n).padStart(width)).join(" ") + name)));
  return status;
}

async function sort(call: Call): Promise<void> {
  const options = call.options("n,numeric-sort r,reverse u,unique f,ignore-case k,key= t,field-separator=");
  const key = /^(\d+)(?:,(\d+))?([nr]*)$/.exec(options.value("k") ?? "1");
  if (!key) throw new ToolError(`sort: invalid key '${options.value("k")}'`, 2);
  const has = (flag: string): boolean => options.has(flag) || key[3]!.includes(flag);
  const separator = options.value("t");
  const keyOf = (line: string): string | number => {
    const fields = line.split(separator ?? /(?<=\S)(?=\s)/).slice(Number(key[1]) - 1, Number(key[2]) || undefined);
    const text = fields.join(separator ?? "");
    return has("n") ? parseFloat(text) || 0 : has("f") ? text.toUpperCase() : text;
  };
  const compare = <Value>(a: Value, b: Value): number => Number(a > b) - Number(a < b);
  const entries = (await allLines(call, options))
    .map((line) => ({ line, key: keyOf(line) }))
    .sort(
      (a, b) =>
        compare(a.key, b.key) * (has("r") ? -1 : 1) ||
        (has("u") ? 0 : compare(a.line, b.line) * (options.has("r") ? -1 : 1)),
    )
    .filter((entry, index, all) => !has("u") || entry.key !== all[index - 1]?.key);
  call.print(lines(entries.map((entry) => entry.line)));
}

async function uniq(call: Call): Promise<void> {
  const options = call.options("c,count d,repeated u,unique");
  const runs: { line: string; count: number }[] = [];
  for (const line of await allLines(call, options)) {
    if (runs.at(-1)?.line === line) runs.at(-1)!.count++;
    else runs.push({ line, count: 1 });
  }
  const kept = runs.filter(({ count }) => !options.has(count > 1 ? "u" : "d"));
  call.print(lines(kept.map(({ line, count }) => (options.has("c") ? `${String(count).padStart(7)} ${line}` : line))));
}

async function cut(call: Call): Promise<number> {
  const options = call.options("d,delimiter= f,fields= c,characters=");
  const list = options.value("f") ?? options.value("c") ?? "";
  if (!/^[\d,-]+$/.test(list)) throw new ToolError("cut: you must specify a list of characters or fields");
  const ranges = list.split(",").map((range) => range.split("-"));
  const isWanted = (_: string, index: number): boolean =>
    ranges.some(([from, to = from]) => index + 1 >= Number(from) && index + 1 <= (Number(to) || Infinity));
  const separator = options.has("f") ? (options.value("d") ?? "\t") : "";
  return call.forEachInput(inputsOf(options), async (name) => {
    for await (const text of call.lines(name)) {
      const line = text.replace(/\n$/, "");
      const pieces = separator ? line.split(separator) : Array.from(line);
      call.print(`${line.includes(separator) ? pieces.filter(isWanted).join(separator) : line}\n`);
    }
  });
}

function characterSet(text: string): string[] {
  const ranges = withCharacterClasses(interpretEscapes(text)).replace(/(.)-(.)/gs, (_, from: string, to: string) =>
    Array.from({ length: Math.max(0, to.charCodeAt(0) - from.charCodeAt(0) + 1) }, (_, index) =>
      String.fromCharCode(from.charCodeAt(0) + index),
    ).join(""),
  );
  return Array.from(ranges.replace("\\s", " \t\n\r"));
}

async function tr(call: Call): Promise<void> {
  const options = call.options("d,delete");
  const [from, to = []] = options.operands.map(characterSet);
  if (!from || options.has("d") === to.length > 0) throw new ToolError("tr: give two sets, or -d and one set");
  const replacements = new Map(from.map((character, index) => [character, to[index] ?? to.at(-1) ?? ""]));
  for await (const line of call.lines("-")) {
    call.print(Array.from(line, (character) => replacements.get(character) ?? character).join(""));
  }
}

async function tee(call: Call): Promise<void> {
  const options = call.options("a,append i,ignore-interrupts");
  const paths = options.operands.map((name) => call.path(name)).filter((path) => path !== "/dev/null");
  for (const path of paths) {
    if (!call.files.isFolder(dirname(path))) throw new ToolError(`tee: ${path}: No such file or directory`);
    call.files.apply({ op: options.has("a") ? "append" : "write", path, data: new Uint8Array() });
  }
  for await (const data of call.chunks("-")) {
    for (const path of paths) call.files.apply({ op: "append", path, data });
    call.print(data);
  }
}

export const FILTERS: Tools = { cat, head, tail, wc, sort, uniq, cut, tr, tee, less: cat, more: cat };
