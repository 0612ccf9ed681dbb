import { pointsEarned } from "../../../sandbox/grader/verdict";
import type { Results, Submission } from "../results";
import { toCsv } from "./spreadsheet";

/** A column for each check of one lesson, or for each lesson of a course. */
export function csv({ lessons, submissions, seed }: Results): string {
  const byLesson = lessons.length > 1;
  const parts = byLesson ? lessons.map(({ slug }) => slug) : lessons[0]!.checks.map(({ id }) => id);
  const earned = (submission: Submission, index: number): number | null => {
    if (byLesson) return submission.lessons[index]!.score;
    const check = submission.checks[index];
    return submission.score === null || !check ? null : pointsEarned(check);
  };
  return toCsv([
    ["student", "status", "score", "maxScore", ...parts, "id", "late", "seed"],
    ...submissions.map((each) => [
      each.student,
      each.status,
      each.score,
      each.maxScore,
      ...parts.map((_, index) => earned(each, index)),
      each.account?.id ?? "",
      each.late ? "late" : "",
      seed,
    ]),
  ]);
}
