import { pointsEarned } from "../../../sandbox/grader/verdict";
import { UserError } from "../../user-error";
import { sum, type LessonMark, type Submission } from "../results";

/** The statuses that a student cannot mend: the fault is the sandbox's, a check's or this computer's. */
const NOT_THE_STUDENTS = /^(not gradable|broken check|grading failed)/;

function refusalOf({ slug, status, maxScore }: LessonMark, namesLesson: boolean): object {
  return {
    name: namesLesson ? `${slug}: Not graded` : "Not graded",
    score: 0,
    max_score: maxScore,
    status: "failed",
    output: `${status}\nMend that, and submit again.`,
    output_format: "text",
    visibility: "visible",
  };
}

/**
 * `results.json` for one student. It holds no seed, since students read it. Gradescope has no blank, so where 0 would
 * be unjust there are no results, which it shows the instructor as a failed run.
 */
export function gradescope({ checks, lessons }: Submission): string {
  const unmarked = lessons.filter(({ score }) => score === null);
  const fault = unmarked.find(({ status }) => NOT_THE_STUDENTS.test(status));
  if (fault)
    throw new UserError(`no score is written, since the fault is not the student's. ${fault.slug}: ${fault.status}`);

  const tests = checks.map((check) => ({
    name: lessons.length > 1 ? `${check.lesson}: ${check.title}` : check.title,
    score: pointsEarned(check),
    max_score: check.points,
    status: check.passed ? "passed" : "failed",
    output: check.message,
    output_format: "text",
    visibility: check.hidden ? "after_published" : "visible",
  }));
  const reasons = new Set(unmarked.map(({ status }) => `Not graded: ${status}`));
  const results = {
    score: sum(lessons.map(({ score }) => score ?? 0)),
    output: [...reasons, ...lessons.flatMap(({ notes }) => notes)].join("\n"),
    tests: [...unmarked.map((lesson) => refusalOf(lesson, lessons.length > 1)), ...tests],
  };
  const shown = { output_format: "text", visibility: "visible", stdout_visibility: "hidden" };
  return `${JSON.stringify({ ...results, ...shown }, null, 2)}\n`;
}
