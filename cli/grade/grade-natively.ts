import { asNative, runsInSandbox, type AnyLanguage, type NativeLanguage } from "../../sandbox/languages/native";
import type { NativeExaminer, NativeRequest } from "../native/examiner";
import { MissingToolchain } from "../native/toolchains/toolchain";
import type { Assignment, GradedLesson } from "./assignment";
import type { Entry } from "./entries/roster";
import { readWork, type HandedIn, type Work } from "./entries/work";
import type { Attempt } from "./examiner";
import type { Submission } from "./results";
import type { GradingState } from "./state";
import { submissionOf } from "./submission";

const FELL_BACK = "The sandbox could not judge these programs, so this computer's own toolchain ran them.";

interface NativeRun {
  assignment: Assignment;
  seed: number;
  state: GradingState;
  native: NativeExaminer;
}

/** Also a program in one of the sandbox's languages does, if it imports what the sandbox lacks. */
export function needsToolchain(work: Work, attempt: Attempt | undefined): work is HandedIn {
  if (work.kind !== "handed-in") return false;
  return !runsInSandbox(work.language) || !!attempt?.verdict?.checks.some(({ outcome }) => outcome === "not-gradable");
}

export function nativeLanguageOf({ nativeCode }: Pick<GradedLesson, "nativeCode">, id: AnyLanguage): NativeLanguage {
  return runsInSandbox(id) ? asNative(id) : nativeCode!.find(({ language }) => language.id === id)!.language;
}

export function nativeRequestFor(
  lesson: GradedLesson,
  { language, files, answers }: HandedIn,
  seed: number,
): NativeRequest {
  const { programs, broker, checks, hiddenChecks, questions } = lesson;
  const decisive = { programs, broker, checks, hiddenChecks, questions };
  return { lesson: decisive, language: nativeLanguageOf(lesson, language), files, answers, seed };
}

/** Completes the `attempts` that the sandbox has made. */
export async function gradeNatively(
  entry: Entry,
  attempts: (Attempt | undefined)[],
  { assignment, seed, state, native }: NativeRun,
): Promise<{ submission: Submission; reused: boolean }> {
  const works = await readWork(entry, assignment);
  let reused = true;
  const lessons = works.map(async (work, index): Promise<Work> => {
    if (!needsToolchain(work, attempts[index])) return work;
    const request = nativeRequestFor(assignment.lessons[index]!, work, seed);
    const isFallback = runsInSandbox(work.language);
    try {
      const kept = state.verdictFor(request);
      const verdict = kept ?? (await native.check(request));
      reused &&= kept !== undefined;
      if (!kept && verdict.score !== null) state.keepVerdict(request, verdict);
      if (isFallback && verdict.score === null) return work;
      attempts[index] = { verdict };
      return isFallback ? { ...work, notes: [...work.notes, FELL_BACK] } : work;
    } catch (error) {
      const kind = error instanceof MissingToolchain ? "no toolchain" : "not gradable";
      const status = `${kind}: ${(error as Error).message}`;
      return isFallback ? { ...work, notes: [...work.notes, status] } : { kind: "ungradable", status };
    }
  });
  return { submission: submissionOf(entry, assignment, await Promise.all(lessons), attempts), reused };
}
