import { loadChecks } from "../../sandbox/grader/load-checks";
import type { CheckRequest, CheckResult, Verdict } from "../../sandbox/grader/verdict";
import { LANGUAGES, type Language } from "../../sandbox/languages/languages";
import { solvedFiles, type Answers, type FullLesson } from "../../sandbox/lesson/compiled";

/** One claim about a lesson, and the runs that decide it. */
export interface Proof {
  lesson: string;
  claim: string;
  request: CheckRequest;
  /** It must hold with each of these. */
  seeds: number[];
  /** Why the claim is false; nothing if it holds. */
  refute(verdict: Verdict): string[];
}

export function describe({ id, outcome, message }: CheckResult): string {
  return `${id} (${outcome}): ${message}`;
}

export function notPassed({ checks }: Verdict): string[] {
  return checks.filter(({ outcome }) => outcome !== "passed").map(describe);
}

export function notFailed({ checks }: Verdict, ifAllPass: string): string[] {
  const unjudged = checks.filter(({ outcome }) => outcome === "broken" || outcome === "not-gradable");
  return checks.every(({ outcome }) => outcome === "passed") ? [ifAllPass] : unjudged.map(describe);
}

export function rightAnswers(lesson: FullLesson): Answers {
  const { answerKeys } = loadChecks(lesson);
  const choices = lesson.questions.filter((question) => question.kind === "choice");
  return Object.fromEntries(choices.map(({ id, correct }) => [id, correct ?? answerKeys.get(id) ?? []]));
}

export function solutionRequest(lesson: FullLesson, language: Language, seed: number): CheckRequest {
  const withoutCode: FullLesson = { ...lesson, code: {}, mistakes: [], nativeCode: [] };
  return { lesson: withoutCode, language, files: solvedFiles(lesson, language), answers: rightAnswers(lesson), seed };
}

/**
 * Each solution and mistake is tried with `amount` seeds, counted from `seed`. A solution gets at least two, since a
 * class is graded with another than the page's.
 */
export function proofsOf(lesson: FullLesson, seed: number, amount: number = 1): Proof[] {
  const seeds = Array.from({ length: Math.max(amount, 2) }, (_, index) => seed + index);
  const proof = (claim: string, request: CheckRequest, refute: Proof["refute"], tried = [seed]): Proof => ({
    lesson: lesson.slug,
    claim,
    request,
    seeds: tried,
    refute,
  });

  const languages = Object.keys(lesson.code) as Language[];
  if (languages.length === 0) {
    if (lesson.nativeCode) return [];
    return [proof("the right answers pass", solutionRequest(lesson, LANGUAGES[0], seed), notPassed)];
  }
  return languages.flatMap((language) => {
    const solved = solutionRequest(lesson, language, seed);
    const others = amount > 2 ? `${amount - 1} other seeds` : "another seed";
    const starterFails = proof(
      `${language}: the starter fails`,
      { ...solved, files: lesson.code[language]!.starter },
      (verdict) => notFailed(verdict, "It passes every check."),
    );
    const mistakes = lesson.mistakes.filter((mistake) => mistake.language === language);
    return [
      proof(`${language}: the solution passes`, solved, notPassed),
      proof(`${language}: the solution passes with ${others}`, solved, notPassed, seeds.slice(1)),
      ...(loadChecks(lesson).checks.length > 0 ? [starterFails] : []),
      ...mistakes.map((mistake) =>
        proof(
          `${language}: ${mistake.check} catches ${mistake.name}`,
          { ...solved, files: solvedFiles(lesson, language, mistake), only: [mistake.check] },
          (verdict) =>
            notFailed(
              verdict,
              verdict.checks.length > 0 ? "The mistake passes its check." : `No check has the id "${mistake.check}".`,
            ),
          seeds.slice(0, amount),
        ),
      ),
    ];
  });
}
