import { inspect } from "node-inspect-extracted";
import type { ProgramError } from "../../events/log-event";
import { emitterOfUnhandled } from "./builtins/events";
import { NODE_VERSION } from "./command-line";
import { LOAD_ERROR_PLACES } from "./modules/compile";
import { framesOf, learnerSource, type Frame } from "./stack";

/** A minified file would fill the terminal. */
const LONGEST_QUOTED_LINE = 400;

/** What Node prints when an error ends the program. */
export function crashReport(error: unknown, readSource: (path: string) => string | undefined, colors: boolean): string {
  const footer = `\n\nNode.js ${NODE_VERSION}\n`;
  if (typeof error !== "object" || error === null) {
    return `\n${String(error)}\n(Use \`node --trace-uncaught ...\` to show where the exception was thrown)${footer}`;
  }
  const emitter = emitterOfUnhandled(error);
  const heading = emitter
    ? `node:events\n      throw er; // Unhandled 'error' event\n      ^\n\n`
    : quoteLine(placesOf(error)[0], readSource);
  const origin = emitter ? `\nEmitted 'error' event on ${emitter} instance` : "";
  return heading + inspect(error, { colors, depth: 5 }) + origin + footer;
}

export function describeError(error: unknown): ProgramError {
  if (!(error instanceof Error)) return { name: "Error", message: typeof error === "string" ? error : inspect(error) };
  return { name: String(error.name), message: String(error.message), source: learnerSource(placesOf(error)) };
}

function placesOf(error: object): Frame[] {
  const place = LOAD_ERROR_PLACES.get(error);
  return place ? [place] : framesOf(error);
}

function quoteLine(frame: Frame | undefined, readSource: (path: string) => string | undefined): string {
  const line = frame && readSource(frame.path)?.split(/\r\n?|\n/)[frame.line - 1];
  if (!frame || line === undefined || line.length > LONGEST_QUOTED_LINE) return "";
  // A trace points at `new Error`, and Node's caret at the `throw` before it. WebKit's points past the name.
  const before = line.slice(0, Math.max(0, frame.column - 1)).replace(/throw\s+(new\s+[\w$.]+)?$/, "");
  return `${frame.path}:${frame.line}\n${line}\n${before.replace(/[^\t]/g, " ")}^\n\n`;
}
