// Turns what a student handed in, and the verdicts on it, into that student's line of the results.

import type { CheckResult } from "../../sandbox/grader/verdict";
import { answersTo } from "./answers";
import type { Assignment, GradedLesson } from "./assignment";
import type { Work } from "./entries/work";
import type { Attempt } from "./examiner";
import { GRADED, maxScoreOf, sum, type CheckMark, type Identity, type LessonMark, type Submission } from "./results";

interface Marked {
  mark: LessonMark;
  checks: CheckMark[];
}

const NOT_HANDED_IN = "Nothing was handed in for this lesson.";
const CRASH_NOTE = "The programs crashed the sandbox twice, most likely by using too much memory.";

function statusOf(checks: CheckResult[]): string {
  const broken = checks.find(({ outcome }) => outcome === "broken");
  if (broken) return `broken check: ${broken.id}: ${broken.message.split("\n")[1] ?? broken.message}`;
  const unjudged = checks.find(({ outcome }) => outcome === "not-gradable");
  return unjudged ? `not gradable: ${unjudged.message.split("\n")[0]}` : GRADED;
}

function markLesson({ outline, questions }: GradedLesson, work: Work, attempt: Attempt | undefined): Marked {
  const { slug } = outline;
  const blank = { slug, score: null, maxScore: maxScoreOf([outline]), notes: [], writtenAnswers: [] };
  if (work.kind !== "handed-in") return { mark: { ...blank, status: work.status }, checks: [] };

  const { language, notes, answers } = work;
  const { verdict, trouble } = attempt!;
  const known = {
    ...blank,
    language,
    notes: verdict && trouble ? [...notes, CRASH_NOTE] : [...notes, ...(verdict?.notes ?? [])],
    ...answersTo(questions, answers),
  };
  if (!verdict) return { mark: { ...known, status: `grading failed twice: ${trouble}` }, checks: [] };

  const checks = verdict.checks.map(({ title, points, hidden, outcome, earned, message }, index) => {
    const { id } = outline.checks[index]!;
    return { id, passed: outcome === "passed", points, earned, message, title, hidden, outcome, lesson: slug };
  });
  const score = verdict.score === null ? null : sum([verdict.score]);
  return { mark: { ...known, status: statusOf(verdict.checks), score }, checks };
}

/** Beside lessons that were handed in, one that was not earns nothing, and says so. */
function skipped({ outline }: GradedLesson, { mark }: Marked): Marked {
  const failure = { passed: false, outcome: "failed", message: NOT_HANDED_IN, lesson: outline.slug } as const;
  const checks = outline.checks.map(({ id, title, points, hidden }) => ({ id, title, points, hidden, ...failure }));
  return { mark: { ...mark, score: 0 }, checks };
}

export function submissionOf(
  { student, entry, account, late }: Identity,
  assignment: Assignment,
  works: Work[],
  attempts: (Attempt | undefined)[],
): Submission {
  const handedInAny = works.some(({ kind }) => kind !== "missing");
  const marked = assignment.lessons.map((lesson, index) => {
    const outcome = markLesson(lesson, works[index]!, attempts[index]);
    return handedInAny && works[index]!.kind === "missing" ? skipped(lesson, outcome) : outcome;
  });
  const lessons = marked.map(({ mark }) => mark);
  const obstacle = lessons.find(({ score }) => score === null);
  const namesLesson = obstacle && lessons.some(({ status }) => status !== obstacle.status);
  return {
    student,
    status: obstacle ? obstacle.status + (namesLesson ? ` (${obstacle.slug})` : "") : GRADED,
    score: obstacle ? null : sum(lessons.map(({ score }) => score!)),
    maxScore: sum(lessons.map(({ maxScore }) => maxScore)),
    checks: marked.flatMap(({ checks }) => checks),
    entry,
    account,
    late,
    lessons,
  };
}
