import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { isWithin, realLocation } from "../read-folder";
import { MARKER_FILE } from "../site/write-site";
import { UserError } from "../user-error";
import { filledCanvas, newCanvas, readCanvasSheet } from "./formats/canvas";
import { csv } from "./formats/csv";
import { gradescope } from "./formats/gradescope";
import { html, type ReportDetail } from "./formats/html";
import { junit } from "./formats/junit";
import { filledMoodle, readMoodleSheet } from "./formats/moodle";
import { table } from "./formats/table";
import { printable } from "./formats/text";
import type { Results } from "./results";

export const FORMATS = ["table", "json", "csv", "junit", "html", "canvas", "moodle", "gradescope"] as const;
type Format = (typeof FORMATS)[number];

const BY_EXTENSION: Record<string, Format> = {
  ".json": "json",
  ".csv": "csv",
  ".xml": "junit",
  ".html": "html",
  ".htm": "html",
  ".txt": "table",
  ".log": "table",
  "": "table",
};

export interface OutputOptions {
  format?: Format;
  out?: string;
  gradebook?: string;
  column?: string;
  outOf?: number;
}

type Content = string | Uint8Array | AsyncIterable<string>;

export function warn(message: string): void {
  console.error(printable(message));
}

export function formatOf({ format, out, gradebook, column, outOf }: OutputOptions): Format {
  const chosen = format ?? BY_EXTENSION[path.extname(out ?? "").toLowerCase()];
  if (!chosen)
    throw new UserError(`no format ends as ${out} does. End it in .csv, .html, .json, .xml or .txt, or give --format.`);
  if (gradebook && chosen !== "canvas" && chosen !== "moodle") {
    throw new UserError("--gradebook needs --format canvas or --format moodle.");
  }
  if (column && chosen !== "canvas") throw new UserError("--column needs --format canvas.");
  if (outOf && chosen !== "canvas") throw new UserError("--out-of needs --format canvas.");
  return chosen;
}

/** Reads the gradebook at once, so that a fault in it shows before the class is graded. */
export function renderer(
  options: OutputOptions,
  title: string,
  tell = warn,
): (results: Results, detail?: ReportDetail) => Content {
  const { out, gradebook, column, outOf } = options;
  switch (formatOf(options)) {
    case "table":
      return (results) => table(results, !out);
    case "json":
      return (results) => `${JSON.stringify(results, null, 2)}\n`;
    case "csv":
      // Excel garbles accents in a file that has no byte-order mark.
      return (results) => (out ? "\ufeff" : "") + csv(results);
    case "junit":
      return junit;
    case "html":
      return html;
    case "canvas": {
      const sheet = gradebook && readCanvasSheet(gradebook, title, column, outOf);
      if (sheet) return (results) => filledCanvas(results, sheet, tell);
      if (outOf) return (results) => newCanvas(results, column, outOf);
      throw new UserError(
        "Canvas keeps the points of an assignment that it already has, so a mark could arrive on the wrong scale. Give your export with --gradebook, or the assignment's points with --out-of.",
      );
    }
    case "moodle": {
      if (!gradebook)
        throw new UserError("--format moodle needs --gradebook, with the assignment's grading worksheet.");
      const sheet = readMoodleSheet(gradebook);
      return (results) => filledMoodle(results, sheet, tell);
    }
    case "gradescope":
      return ({ submissions }) => {
        if (submissions.length === 1) return gradescope(submissions[0]!);
        throw new UserError("Gradescope's results are one student's. Give that student's folder, with --single.");
      };
  }
}

function isInSite(location: string): boolean {
  const parent = path.dirname(location);
  return existsSync(path.join(location, MARKER_FILE)) || (parent !== location && isInSite(parent));
}

/** Nothing is written among the entries, and no seed or hidden check goes where it would be published. */
export function requireSafePlace(option: string, file: string, classPath: string | undefined): void {
  const location = realLocation(file);
  if (classPath && isWithin(realLocation(classPath), location)) {
    throw new UserError(`${file} lies within ${classPath}, where nothing is written. Give another ${option}.`);
  }
  if (isInSite(location))
    throw new UserError(`${file} lies within a built site, which students can read. Give another ${option}.`);
}

/** To standard output, or to a file that is replaced only once the new one is whole. */
export async function deliver(content: Content, out: string | undefined): Promise<void> {
  const chunks = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
  if (!out) {
    return pipeline(chunks, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") throw error;
    });
  }
  const draft = `${out}.${randomUUID()}`;
  try {
    mkdirSync(path.dirname(out), { recursive: true });
    await pipeline(chunks, createWriteStream(draft));
    renameSync(draft, out);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw "syscall" in (error as Error) ? new UserError(`cannot write ${out} (${(error as Error).message}).`) : error;
  }
  warn(`Wrote ${out}.`);
}
