import type { SourceLocation } from "../../events/values";
import { PROJECT_DIR } from "../../kernel/protocol";
import { evaluateAsScript, interceptErrors, IS_WEBKIT, SCRIPT_PREFIX } from "./webkit-stack";

export const PACKAGES_DIR = `${PROJECT_DIR}/node_modules`;

/** Deep enough to reach from a socket, through amqplib, to the learner's call. */
const CAPTURED_FRAMES = 24;
const SHOWN_FRAMES = 10;
const FRAME = /^ {4}at (?:async )?(?:.*? \()?(?:file:\/\/)?(\/.+):(\d+):(\d+)\)?$/gm;

export interface Frame {
  path: string;
  line: number;
  column: number;
}

interface Script {
  name: string;
  /** What our wrapper adds to the first line. */
  prefixLength: number;
  lines: number;
  learnerFile: string | undefined;
}

/** By the address that the engine shows. */
const scripts = new Map<string, Script>();

/** Evaluates `prefix + source + suffix` so that stack traces show `name`, and the source's own lines and columns. */
export function evaluateAs(name: string, prefix: string, source: string, suffix: string): unknown {
  const url = encodeURI(name).replaceAll("'", "%27");
  const script: Script = {
    name,
    prefixLength: prefix.length,
    lines: source.split(/\r\n?|[\n\u2028\u2029]/).length,
    learnerFile: learnerFileAt(name.replace("file://", "")),
  };
  scripts.set(url, script);
  const code = `${prefix}${source}\n${suffix}`;
  // oxlint-disable-next-line no-eval -- Running the learner's code is this worker's job.
  const value: unknown = (0, eval)(`${code}\n//# sourceURL=${url}`);
  if (!IS_WEBKIT || !prefix) return value;
  // Wrapped code is a function that has not run yet, so it can be made again. Only `eval` words a syntax error.
  const prefixLength = SCRIPT_PREFIX.length + prefix.length;
  return evaluateAsScript(code, (address) => scripts.set(address, { ...script, prefixLength }));
}

/** Makes `error.stack` read as in Node, without the frames of the runtime itself. */
export function installStackFormat(): void {
  Error.stackTraceLimit = CAPTURED_FRAMES;
  Error.prepareStackTrace = (error, sites) =>
    error instanceof LineProbe ? learnerSourceAmong(sites) : formatStack(error, sites.map(String));

  if (IS_WEBKIT) interceptErrors(mendStack);

  // Firefox has no `prepareStackTrace`, but a getter.
  const firefox = Object.getOwnPropertyDescriptor(Error.prototype, "stack");
  if (!firefox) return;
  Object.defineProperty(Error.prototype, "stack", {
    ...firefox,
    get(this: Error) {
      return formatStack(this, readFrames(String(firefox.get?.call(this))));
    },
  });
}

/** Firefox and WebKit write a frame as `name@place`. */
function readFrames(stack: string): string[] {
  return stack
    .split("\n")
    .map((frame) => frame.replace(/^(?:async[* ])?([\w$.]*).*?@(.*)$/, (_, name, at) => `${name || "eval"} (${at})`));
}

/** Rewrites a stack that is still as WebKit made it. */
function mendStack(error: object): void {
  const { stack } = error as Partial<Error>;
  if (typeof stack !== "string" || stack.includes("\n    at ") || !/^[^\n:]*@(blob:|\[native|$)/m.test(stack)) return;
  Reflect.set(error, "stack", formatStack(error as Error, readFrames(stack)));
}

function formatStack(error: Error, frames: string[]): string {
  const shown = frames.flatMap((frame) => {
    const [, isAsync = "", name, url = "", line, column] =
      /^(async )?(?:(.*?) \()?(\S+):(\d+):(\d+)\)?$/.exec(frame) ?? [];
    const script = scripts.get(url);
    // Past the last line is our wrapper.
    if (!script || Number(line) > script.lines) return [];
    const place = `${script.name}:${line}:${Number(column) - (line === "1" ? script.prefixLength : 0)}`;
    const label = !name || name === "eval" ? place : `${tidyName(name)} (${place})`;
    return `\n    at ${isAsync}${label}`;
  });
  // `console.log` puts an error without frames in brackets.
  return Error.prototype.toString.call(error) + (shown.slice(0, SHOWN_FRAMES).join("") || "\n    at node:internal");
}

/** The engine knows our own classes by their minified names, and calls nameless functions `eval`. */
function tidyName(name: string): string {
  return name.replace(/\.eval\b/, ".<anonymous>").replace(/^[\w$]{1,2}\./, "");
}

/** Innermost first. */
export function framesOf(error: unknown): Frame[] {
  if (IS_WEBKIT && error instanceof Error) mendStack(error);
  const stack = (error as Partial<Error> | undefined)?.stack;
  if (typeof stack !== "string") return [];
  return [...stack.matchAll(FRAME)].map(([, path, line, column]) => ({
    path: path!,
    line: Number(line),
    column: Number(column),
  }));
}

export function learnerSource(frames: Frame[]): SourceLocation | undefined {
  const frame = frames.find(({ path }) => learnerFileAt(path));
  return frame && { file: learnerFileAt(frame.path)!, line: frame.line };
}

function learnerFileAt(path: string): string | undefined {
  if (!/^\/[^/]/.test(path) || path.includes("/node_modules/")) return undefined;
  // The machine knows which project file lies at a path in a container.
  return path.startsWith(`${PROJECT_DIR}/`) ? path.slice(PROJECT_DIR.length + 1) : path;
}

/** Where the engine lets us, its `stack` is the answer itself: writing out the frames would cost far more. */
class LineProbe extends Error {}

function learnerSourceAmong(sites: NodeJS.CallSite[]): SourceLocation | undefined {
  for (const site of sites) {
    const file = scripts.get(site.getScriptNameOrSourceURL() ?? "")?.learnerFile;
    if (file) return { file, line: site.getLineNumber() ?? 1 };
  }
  return undefined;
}

/** The learner's line that led to this call. */
export function callingLine(): SourceLocation | undefined {
  const probe = new LineProbe();
  const answer = probe.stack as string | SourceLocation | undefined;
  if (typeof answer === "string") return learnerSource(framesOf(probe));
  // A program may have put its own `prepareStackTrace` in place.
  return answer?.file ? answer : undefined;
}
