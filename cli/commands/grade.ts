import { Option, type Command } from "commander";
import { realpathSync } from "node:fs";
import { availableParallelism, constants, totalmem } from "node:os";
import { count } from "../../sandbox/grader/failure";
import type { FullLesson } from "../../sandbox/lesson/compiled";
import { hashOf, loadAssignment, readAssignment, starterIn, type Assignment } from "../grade/assignment";
import { listOf } from "../grade/entries/names";
import { readRoster, type Entry } from "../grade/entries/roster";
import { NO_ANSWERS_NOTE, readWork } from "../grade/entries/work";
import { autograderZip } from "../grade/formats/autograder";
import type { CodeReader, ReportDetail } from "../grade/formats/html";
import { movement } from "../grade/formats/text";
import { gradeClass } from "../grade/grade-class";
import { diagnose } from "../grade/mistakes/diagnose";
import { gradeSpecimens } from "../grade/mistakes/specimens";
import { deliver, formatOf, FORMATS, renderer, requireSafePlace, warn, type OutputOptions } from "../grade/output";
import { Progress } from "../grade/progress";
import type { Results, Submission } from "../grade/results";
import { mergeShards, parseShard, shareOf, type Shard } from "../grade/shards";
import { defaultStateDir, GradingState } from "../grade/state";
import type { NativeExaminer } from "../native/examiner";
import { whyNoIsolation } from "../native/isolation";
import { parsePoints, parseSeed, parseSlug, wholeNumber } from "../options";
import { UserError } from "../user-error";

interface GradeOptions extends OutputOptions {
  lesson?: string;
  course?: string;
  compiled?: string;
  seed?: number;
  jobs: number;
  state: string;
  single?: boolean;
  native?: boolean;
  shard?: Shard;
  merge?: string[];
  autograder?: string;
}

/** Each job is a browser, and is allowed a gigabyte. */
function defaultJobs(): number {
  const gigabytes = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 30;
  return Math.max(1, Math.min(availableParallelism(), Math.floor(gigabytes), 16));
}

function codeReader(entries: Entry[], assignment: Assignment): CodeReader {
  const byName = new Map(entries.map((entry) => [entry.student, entry]));
  return async ({ student }) => {
    const entry = byName.get(student);
    const works = entry ? await readWork(entry, assignment) : [];
    return works.map((work, index) =>
      work.kind === "handed-in"
        ? { files: work.files, starter: starterIn(assignment.lessons[index]!, work.language) ?? {} }
        : undefined,
    );
  };
}

async function reportDetail(
  results: Results,
  readCode: CodeReader,
  sources: FullLesson[],
  options: GradeOptions,
): Promise<ReportDetail | undefined> {
  if (formatOf(options) !== "html") return undefined;
  const run = { state: new GradingState(options.state), jobs: options.jobs };
  const specimens = await gradeSpecimens(results, sources, run);
  return { readCode, mistakes: diagnose(results, specimens) };
}

function withMovements(submissions: Submission[], state: GradingState, key: unknown): Submission[] {
  const before = state.exchangeMarks(key, new Map(submissions.map(({ student, score }) => [student, score])));
  const compared = submissions.map((each) => {
    const previousScore = before.get(each.student);
    return previousScore === each.score ? each : { ...each, previousScore };
  });
  const moved = compared.filter(movement);
  if (moved.length > 0) warn(`${count(moved.length, "mark")} moved since the last run.`);
  for (const each of moved) warn(`- ${each.student}: ${movement(each)}`);
  return compared;
}

/** What a column of marks would not show. */
function warnOfGaps(submissions: Submission[], { out, format = "table" }: GradeOptions): void {
  if (out || format !== "table") {
    for (const { student, score, status } of submissions) if (score === null) warn(`No mark for ${student}: ${status}`);
  }
  const unanswered = submissions.filter(({ lessons }) => lessons.some(({ notes }) => notes.includes(NO_ANSWERS_NOTE)));
  if (unanswered.length > 0) {
    warn(`No hand-in file from ${listOf(unanswered.map(({ student }) => student))}. ${NO_ANSWERS_NOTE}`);
  }
}

async function nativeExaminer(
  classPath: string,
  { course, compiled, state, out, gradebook }: GradeOptions,
): Promise<NativeExaminer> {
  const obstacle = whyNoIsolation();
  if (obstacle) throw new UserError(`--native runs students' programs only in isolation, and ${obstacle}`);
  const lessons = compiled ?? (await import("../course/course")).resolveCourseDir(course);
  const secrets = [classPath, lessons, state, out, gradebook].filter((each) => each !== undefined);
  // Imported late, so that an autograder needs none of the machine's libraries.
  const native = await import("../native/examiner");
  return new native.NativeExaminer({ isolation: { secrets }, quietSeconds: native.QUIET_SECONDS.grading });
}

async function grade(classPath: string, options: GradeOptions): Promise<void> {
  const { shard, jobs, compiled, lesson } = options;
  if (shard && options.seed === undefined) throw new UserError("shards must share a seed. Give each the same --seed.");
  requireSafePlace("--state", options.state, classPath);
  const native = options.native ? await nativeExaminer(classPath, options) : undefined;
  const { assignment, sources } = compiled ? readAssignment(compiled) : await loadAssignment(options.course, lesson);
  const { courseId, title, lessons } = assignment;
  const render = renderer(options, title);
  const roster = await readRoster(classPath, assignment, options.single ?? false);
  const entries = shard ? shareOf(roster.entries, shard) : roster.entries;

  const state = new GradingState(options.state);
  const realPath = realpathSync(classPath);
  const seed = state.classSeed(courseId, realPath, options.seed);
  if (roster.skipped.length > 0) warn(`Left out, as nobody's entry: ${listOf(roster.skipped)}.`);
  warn(`Grading ${count(entries.length, "student")} on ${title}, with seed ${seed}.`);

  // Playwright would close its browsers and let us carry on, which looks like a crash to be recovered from.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => {
      console.error("\nStopped. The same command carries on from here.");
      process.exit(128 + constants.signals[signal]);
    });
  }
  const progress = new Progress(entries.length);
  const submissions = await gradeClass(entries, { assignment, seed, jobs, state, progress, native });
  progress.finish();
  warnOfGaps(submissions, options);

  const results: Results = {
    format: "warren-results",
    version: 1,
    course: courseId,
    title,
    seed,
    fingerprint: hashOf([assignment, roster.entries.map(({ student }) => student)]),
    shard: shard && { ...shard, classSize: roster.entries.length },
    lessons: lessons.map(({ outline }) => outline),
    submissions: withMovements(submissions, state, [courseId, realPath, lesson, seed, shard]),
  };
  const detail = await reportDetail(results, codeReader(entries, assignment), sources, options);
  await deliver(render(results, detail), options.out);
}

/** The class itself is needed only for the code and the mistakes in a report. */
async function merge(files: string[], classPath: string | undefined, options: GradeOptions): Promise<void> {
  const results = mergeShards(files);
  const render = renderer(options, results.title);
  if (!classPath) return deliver(render(results), options.out);
  requireSafePlace("--state", options.state, classPath);
  const { assignment, sources } = await loadAssignment(
    options.course,
    results.lessons.length > 1 ? undefined : results.lessons[0]!.slug,
  );
  const { entries } = await readRoster(classPath, assignment, false);
  const detail = await reportDetail(results, codeReader(entries, assignment), sources, options);
  await deliver(render(results, detail), options.out);
}

async function writeAutograder(file: string, { course, lesson, seed, state, native }: GradeOptions): Promise<void> {
  if (native)
    throw new UserError("an autograder cannot count on the isolation that --native needs. Grade its export here.");
  requireSafePlace("--autograder", file, undefined);
  requireSafePlace("--state", state, undefined);
  const { assignment } = await loadAssignment(course, lesson);
  const fixedSeed = seed ?? new GradingState(state).courseSeed(assignment.courseId);
  warn(`The autograder grades ${assignment.title} with seed ${fixedSeed}.`);
  await deliver(autograderZip(assignment, fixedSeed), file);
}

async function run(classPath: string | undefined, options: GradeOptions): Promise<void> {
  if (options.out) requireSafePlace("--out", options.out, classPath);
  if (options.merge) return merge(options.merge, classPath, options);
  if (options.autograder && classPath) throw new UserError("--autograder grades nothing, so it takes no path.");
  if (options.autograder) return writeAutograder(options.autograder, options);
  if (!classPath)
    throw new UserError("give the folder or zip that holds the class. `warren grade --help` has examples.");
  return grade(classPath, options);
}

const EXAMPLES = `
Examples:
  warren grade class/ --lesson work-queues
  warren grade submissions.zip --lesson work-queues --out report.html
  warren grade submissions.zip --lesson work-queues --format moodle --gradebook worksheet.csv --out filled.csv
  warren grade --lesson work-queues --autograder autograder.zip

Verdicts are kept, so another format of the same class comes at once.`;

export function register(program: Command): void {
  program
    .command("grade")
    .description("grade a class, and write nothing into it")
    .argument("[path]", "a folder or zip with one entry for each student, or a Canvas or Moodle download")
    .option("--lesson <slug>", "the lesson to grade (default: the whole course)", parseSlug)
    .option("--course <dir>", "the course's folder (default: this folder's course, else the bundled one)")
    .option("--seed <n>", "the seed of the checks' inputs (default: a secret one, kept for regrades)", parseSeed)
    .addOption(new Option("--format <name>", "what to write (default: as --out ends, else table)").choices(FORMATS))
    .option("--out <file>", "write to this file, and not to standard output")
    .option("--gradebook <file>", "your Canvas gradebook or Moodle worksheet, to fill in")
    .option("--column <title>", "the Canvas assignment to fill (default: the one with the lesson's title)")
    .option("--out-of <points>", "the Canvas assignment's points, where no gradebook gives them", parsePoints)
    .option("--single", "the path is one student's work, and not a class")
    .option("--native", "also run Java, Ruby, PHP and other programs, with this computer's toolchains, in isolation")
    .option("--jobs <n>", "how many students are graded at once", wholeNumber(1, 64), defaultJobs())
    .option("--state <dir>", "where seeds and verdicts are kept", defaultStateDir())
    .option("--shard <i/n>", "grade only this part of the class; needs --seed", parseShard)
    .addOption(new Option("--merge <files...>", "join the JSON of all shards").conflicts(["shard", "seed", "lesson"]))
    .addOption(new Option("--autograder <zip>", "write a Gradescope autograder").conflicts(["merge", "format", "out"]))
    .addOption(new Option("--compiled <file>", "the lessons that an autograder carries").hideHelp())
    .addHelpText("after", EXAMPLES)
    .action(run);
}
