import type { LogEvent } from "../events/log-event";
import type { SourceLocation } from "../events/values";
import type { Answers, PublicLesson } from "../lesson/compiled";
import type { Files } from "../lesson/files";
import type { Language } from "../languages/languages";

export interface CheckRequest {
  lesson: Pick<PublicLesson, "programs" | "broker" | "packages" | "checks" | "questions"> & { hiddenChecks?: string };
  language: Language;
  /** All that the machine holds: the student's files over the starter's helpers. */
  files: Files;
  answers: Answers;
  seed: number;
  /** Ids of the checks to run; all of them when absent. */
  only?: string[];
  /** Keep each failed check's events, for a replay. */
  trace?: boolean;
  /** Note which programs each check starts. */
  notePrograms?: boolean;
}

/** `not-gradable`: the program needs what the sandbox lacks. `broken`: the check itself is at fault. */
export type Outcome = "passed" | "failed" | "not-gradable" | "broken";

/** A check, or a question that carries points. */
export interface CheckResult {
  id: string;
  title: string;
  points: number;
  hidden: boolean;
  outcome: Outcome;
  /** Only on a failed check that gave part of its points. */
  earned?: number;
  /** What happened, what was expected and where to look, on separate lines. Empty for a pass. */
  message: string;
  source?: SourceLocation;
  trace?: LogEvent[];
  /** The file names of the programs that ran, if the request asked for them. */
  programs?: string[];
}

export interface Verdict {
  checks: CheckResult[];
  /** Null when a check was not gradable or broken: neither may count against a student. */
  score: number | null;
  maxScore: number;
  /** How the checks differed from the sandbox's, if they ran on real programs. */
  notes?: string[];
}

export function pointsEarned({ outcome, points, earned }: Pick<CheckResult, "outcome" | "points" | "earned">): number {
  return outcome === "passed" ? points : (earned ?? 0);
}

export function verdictOf(checks: CheckResult[]): Verdict {
  const judged = checks.every(({ outcome }) => outcome === "passed" || outcome === "failed");
  const score = judged ? checks.reduce((sum, check) => sum + pointsEarned(check), 0) : null;
  return { checks, score, maxScore: checks.reduce((sum, { points }) => sum + points, 0) };
}
