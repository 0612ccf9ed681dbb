import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { SourceLocation } from "../events/values";
import type * as ChecksApi from "./checks";
import { examplesIn } from "./draws";
import type { Lab } from "./lab";

export interface LoadedCheck extends ChecksApi.CheckOptions {
  id: string;
  hidden: boolean;
  /** The numbers and words of the lesson's text, which the check's inputs avoid. */
  examples: Set<string>;
  scenario(lab: Lab): Promise<void>;
  /** Says which line of the author's code threw. */
  describe(error: unknown): string;
}

export interface LoadedChecks {
  checks: LoadedCheck[];
  answerKeys: Map<string, string[]>;
}

const SCRIPT_NAME = "warren-checks.js";
const INLINE_MAP = /^\/\/# sourceMappingURL=data:.*;base64,(.*)$/m;

const EXAMPLES = /^\/\/# examples=(.*)$/m;

/** Examples travel in the module, so that whoever has a lesson's checks draws the same inputs. */
export function withExamples(module: string, lessonText: string): string {
  return `${module}\n//# examples=${examplesIn(lessonText).join(" ")}\n`;
}

function locate(error: unknown, module: string): SourceLocation | undefined {
  const [, line, column] = new RegExp(`${SCRIPT_NAME}:(\\d+):(\\d+)`).exec((error as Error | null)?.stack ?? "") ?? [];
  const [, map] = INLINE_MAP.exec(module) ?? [];
  if (!line || !map) return undefined;
  // The first line is our wrapper's.
  const place = originalPositionFor(new TraceMap(atob(map)), { line: Number(line) - 1, column: Number(column) - 1 });
  return place.source === null ? undefined : { file: place.source, line: place.line };
}

function evaluate(module: string, hidden: boolean, into: LoadedChecks): void {
  const describe = (error: unknown): string => {
    const source = locate(error, module);
    return `${source ? `${source.file}:${source.line}: ` : ""}${String(error)}`;
  };
  const examples = new Set(EXAMPLES.exec(module)?.[1]!.split(" "));
  const api: typeof ChecksApi = {
    check(id, { title, points }, scenario) {
      if (into.checks.some((check) => check.id === id)) throw new Error(`Two checks have the id "${id}".`);
      if (!title || !(points >= 0)) throw new Error(`Check "${id}" needs a title, and points that are 0 or more.`);
      into.checks.push({ id, title, points, hidden, examples, scenario, describe });
    },
    answerKey: (questionId, choices) => void into.answerKeys.set(questionId, choices),
  };
  try {
    const script = `(function (require, module, exports) {\n${module.replace(INLINE_MAP, "")}\n})\n//# sourceURL=${SCRIPT_NAME}`;
    // oxlint-disable-next-line no-eval -- checks are the course author's code, and are trusted as the course is
    const run = (0, eval)(script) as (require: () => typeof api, module: object, exports: object) => void;
    run(() => api, { exports: {} }, {});
  } catch (cause) {
    throw new Error(`The lesson's checks do not load. ${describe(cause)}`, { cause });
  }
}

export function loadChecks(lesson: { checks?: string; hiddenChecks?: string }): LoadedChecks {
  const loaded: LoadedChecks = { checks: [], answerKeys: new Map() };
  if (lesson.checks) evaluate(lesson.checks, false, loaded);
  if (lesson.hiddenChecks) evaluate(lesson.hiddenChecks, true, loaded);
  return loaded;
}
