import type { Verdict } from "../../sandbox/grader/verdict";
import type { Assignment } from "./assignment";
import type { Entry } from "./entries/roster";
import { readWork } from "./entries/work";
import { Examiner, isFinal, requestFor, type Attempt } from "./examiner";
import type { Progress } from "./progress";
import { byStudent, type Submission } from "./results";
import type { GradingState } from "./state";
import { submissionOf } from "./submission";

export interface GradingRun {
  assignment: Assignment;
  seed: number;
  jobs: number;
  state: GradingState;
  progress: Progress;
}

/** A runtime that could not start says more about this computer than about the student. */
function lackedRuntime(verdict: Verdict | undefined): boolean {
  return (
    verdict?.checks.some(({ outcome, message }) => outcome === "not-gradable" && message.includes("its runtime")) ??
    false
  );
}

/** Nothing, if something went wrong that a second try may not meet. */
async function gradeEntry(
  entry: Entry,
  examiner: Examiner,
  { assignment, seed, state }: GradingRun,
  lastTry: boolean,
): Promise<{ submission: Submission; reused: boolean } | undefined> {
  const works = await readWork(entry, assignment);
  const attempts: (Attempt | undefined)[] = [];
  let ran = false;
  for (const [index, work] of works.entries()) {
    if (work.kind !== "handed-in") continue;
    const lesson = assignment.lessons[index]!;
    const request = requestFor(lesson, work, seed);
    const kept = state.verdictFor(request);
    const attempt: Attempt = kept ? { verdict: kept } : await examiner.attempt(request, lastTry);
    const { verdict, trouble } = (attempts[index] = attempt);
    ran ||= !kept;
    if (!lastTry && (trouble || lackedRuntime(verdict))) {
      await examiner.close();
      return undefined;
    }
    if (!kept && isFinal(attempt)) state.keepVerdict(request, attempt.verdict);
  }
  return { submission: submissionOf(entry, assignment, works, attempts), reused: !ran && attempts.length > 0 };
}

/** Each job reads an entry only when its turn comes, so memory does not grow with the class's files. */
export async function gradeClass(entries: Entry[], run: GradingRun): Promise<Submission[]> {
  const submissions: Submission[] = [];
  const troubled: Entry[] = [];

  async function job(queue: Iterable<Entry>, lastTry: boolean): Promise<void> {
    const examiner = new Examiner();
    try {
      for (const entry of queue) {
        const graded = await gradeEntry(entry, examiner, run, lastTry);
        if (graded) {
          submissions.push(graded.submission);
          run.progress.advance(graded.reused);
        } else {
          troubled.push(entry);
          run.progress.say(`The browser failed while grading ${entry.student}, who will be graded again, alone.`);
        }
      }
    } finally {
      await examiner.close();
    }
  }

  const queue = entries.values();
  await Promise.all(Array.from({ length: run.jobs }, () => job(queue, false)));
  // With no neighbour, nobody's programs can crash the browser but one's own.
  await job(troubled, true);
  return submissions.sort(byStudent);
}
