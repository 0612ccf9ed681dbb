import type { Verdict } from "../../sandbox/grader/verdict";
import { runsInSandbox } from "../../sandbox/languages/native";
import type { NativeExaminer } from "../native/examiner";
import type { Assignment } from "./assignment";
import type { Entry } from "./entries/roster";
import { readWork, withoutNative } from "./entries/work";
import { Examiner, isFinal, requestFor, type Attempt } from "./examiner";
import { gradeNatively, needsToolchain } from "./grade-natively";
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
  /** With `--native`. */
  native?: NativeExaminer;
}

/** Their checks mostly wait, so this is far more than there are jobs. */
const NATIVE_ENTRIES_AT_ONCE = 40;

interface Graded {
  submission: Submission;
  reused: boolean;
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
  { assignment, seed, state, native }: GradingRun,
  lastTry: boolean,
): Promise<Graded | { unfinished: (Attempt | undefined)[] } | undefined> {
  const works = await readWork(entry, assignment);
  const attempts: (Attempt | undefined)[] = [];
  let ran = false;
  for (const [index, work] of works.entries()) {
    if (work.kind !== "handed-in" || !runsInSandbox(work.language)) continue;
    const lesson = assignment.lessons[index]!;
    const request = requestFor(lesson, { ...work, language: work.language }, seed);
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
  if (native && works.some((work, index) => needsToolchain(work, attempts[index]))) return { unfinished: attempts };
  return {
    submission: submissionOf(entry, assignment, works.map(withoutNative), attempts),
    reused: !ran && attempts.length > 0,
  };
}

/** Each job reads an entry only when its turn comes, so memory does not grow with the class's files. */
export async function gradeClass(entries: Entry[], run: GradingRun): Promise<Submission[]> {
  const submissions: Submission[] = [];
  const troubled: Entry[] = [];
  const unfinished: [Entry, (Attempt | undefined)[]][] = [];
  const finish = ({ submission, reused }: Graded): void => {
    submissions.push(submission);
    run.progress.advance(reused);
  };

  async function job(queue: Iterable<Entry>, lastTry: boolean): Promise<void> {
    const examiner = new Examiner();
    try {
      for (const entry of queue) {
        const graded = await gradeEntry(entry, examiner, run, lastTry);
        if (graded && "unfinished" in graded) unfinished.push([entry, graded.unfinished]);
        else if (graded) finish(graded);
        else {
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
  // Real time counts there, so no browser competes for the processor.
  const rest = unfinished.values();
  const nativeJob = async (): Promise<void> => {
    for (const [entry, attempts] of rest) finish(await gradeNatively(entry, attempts, { ...run, native: run.native! }));
  };
  await Promise.all(Array.from({ length: NATIVE_ENTRIES_AT_ONCE }, nativeJob));
  return submissions.sort(byStudent);
}
