import { loadChecks } from "../../sandbox/grader/load-checks";
import type { CheckRequest, CheckResult, Verdict } from "../../sandbox/grader/verdict";
import { solvedFiles, type Answers, type FullLesson } from "../../sandbox/lesson/compiled";
import type { Language } from "../../sandbox/languages/languages";

/** One claim about a lesson, and the run that decides it. */
export interface Proof {
  lesson: string;
  claim: string;
  request: CheckRequest;
  /** Why the claim is false; nothing if it holds. */
  refute(verdict: Verdict): string[];
}

function describe({ id, outcome, message }: CheckResult): string {
  return `${id} (${outcome}): ${message}`;
}

function notPassed({ checks }: Verdict): string[] {
  return checks.filter(({ outcome }) => outcome !== "passed").map(describe);
}

function notFailed({ checks }: Verdict, ifAllPass: string): string[] {
  const unjudged = checks.filter(({ outcome }) => outcome === "broken" || outcome === "not-gradable");
  return checks.every(({ outcome }) => outcome === "passed") ? [ifAllPass] : unjudged.map(describe);
}

function rightAnswers({ questions }: FullLesson, answerKeys: Map<string, string[]>): Answers {
  const choices = questions.filter((question) => question.kind === "choice");
  return Object.fromEntries(choices.map(({ id, correct }) => [id, correct ?? answerKeys.get(id) ?? []]));
}

/** A solution is tried with two seeds, since a class is graded with another than the page's. */
export function proofsOf(lesson: FullLesson, seed: number): Proof[] {
  const { checks, answerKeys } = loadChecks(lesson);
  const answers = rightAnswers(lesson, answerKeys);
  const proof = (claim: string, request: Partial<CheckRequest>, refute: Proof["refute"]): Proof => ({
    lesson: lesson.slug,
    claim,
    request: {
      lesson: { ...lesson, code: {}, mistakes: [] } as FullLesson,
      language: "javascript",
      files: {},
      answers,
      seed,
      ...request,
    },
    refute,
  });

  const languages = Object.keys(lesson.code) as Language[];
  if (languages.length === 0) return [proof("the right answers pass", {}, notPassed)];
  return languages.flatMap((language) => {
    const { starter } = lesson.code[language]!;
    const solved = solvedFiles(lesson, language);
    const mistakes = lesson.mistakes.filter((mistake) => mistake.language === language);
    const starterFails = proof(`${language}: the starter fails`, { language, files: starter }, (verdict) =>
      notFailed(verdict, "It passes every check."),
    );
    return [
      proof(`${language}: the solution passes`, { language, files: solved }, notPassed),
      proof(
        `${language}: the solution passes with another seed`,
        { language, files: solved, seed: seed + 1 },
        notPassed,
      ),
      ...(checks.length > 0 ? [starterFails] : []),
      ...mistakes.map((mistake) =>
        proof(
          `${language}: ${mistake.check} catches ${mistake.name}`,
          { language, files: solvedFiles(lesson, language, mistake), only: [mistake.check] },
          (verdict) =>
            notFailed(
              verdict,
              verdict.checks.length > 0 ? "The mistake passes its check." : `No check has the id "${mistake.check}".`,
            ),
        ),
      ),
    ];
  });
}
