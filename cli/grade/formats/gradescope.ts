import { pointsEarned } from "../../../sandbox/grader/verdict";
import type { Submission } from "../results";

/** A broken check's error may quote a hidden check, so a student is not shown it. */
function reasonFor({ status }: Submission): string {
  return status.startsWith("broken check") ? "a check is at fault, and not your programs" : status;
}

/** `results.json` for one student. It holds no seed, since students read it. */
export function gradescope(submission: Submission): string {
  const { score, checks, lessons } = submission;
  const tests = checks.map(({ title, lesson, points, earned, outcome, passed, message, hidden }) => ({
    name: lessons.length > 1 ? `${lesson}: ${title}` : title,
    score: pointsEarned({ outcome, points, earned }),
    max_score: points,
    status: passed ? "passed" : "failed",
    output: message,
    output_format: "text",
    visibility: hidden ? "after_published" : "visible",
  }));
  const reason = `Not graded: ${reasonFor(submission)}`;
  const results =
    score === null
      ? { output: reason, tests: [{ name: "Not graded", status: "failed", output: reason, visibility: "visible" }] }
      : { score, output: lessons.flatMap(({ notes }) => notes).join("\n"), tests };
  return `${JSON.stringify({ ...results, output_format: "text", stdout_visibility: "hidden" }, null, 2)}\n`;
}
