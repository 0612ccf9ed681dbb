import type { Command } from "commander";
import { availableParallelism } from "node:os";
import { PAGE_SEED } from "../../sandbox/lesson/page-seed";
import type { FullLesson } from "../../sandbox/lesson/compiled";
import { Jobs } from "../check/jobs";
import type { MutantOptions } from "../check/mutants/try-lesson";
import { proofsOf, type Proof } from "../check/proofs";
import { tell } from "../check/tell";
import { loadLesson, openCourse, resolveCourseDir, type Course } from "../course/course";
import { gather } from "../course/problem";
import { HeadlessBrowser, type HeadlessSandbox } from "../headless";
import { parseSeed, parseSlug, wholeNumber } from "../options";
import { UserError } from "../user-error";

interface CheckOptions extends MutantOptions {
  lesson?: string;
  seeds?: number;
  jobs: number;
  mutants?: boolean;
  native?: boolean;
  language?: string[];
}

/** Runs in the browser, and gives whether each of its claims held. */
type Work = (jobs: Jobs) => Promise<boolean[]>;

const DEFAULT_JOBS = Math.min(availableParallelism(), 4);

async function prove(sandbox: HeadlessSandbox, proof: Proof, verbose: boolean): Promise<boolean> {
  const claim = `${proof.lesson}, ${proof.claim}`;
  let feedback: string[] | undefined;
  for (const seed of proof.seeds) {
    const verdict = await sandbox.check({ ...proof.request, seed });
    const objections = proof.refute(verdict);
    if (objections.length > 0) {
      tell(false, claim, proof.seeds.length > 1 ? [`With --seed ${seed}:`, ...objections] : objections);
      return false;
    }
    feedback ??= verdict.checks.filter(({ message }) => message).map(({ id, message }) => `${id}: ${message}`);
  }
  tell(true, claim, verbose ? feedback! : []);
  return true;
}

function proofWork(lessons: FullLesson[], { seed, seeds, verbose = false }: CheckOptions): Work {
  const proofs = lessons.flatMap((lesson) => proofsOf(lesson, seed, seeds));
  return async (jobs) => {
    const results: boolean[] = [];
    await jobs.each(proofs, async (sandbox, proof) => void results.push(await prove(sandbox, proof, verbose)));
    return results;
  };
}

async function mutantWork(course: Course, lessons: FullLesson[], options: CheckOptions): Promise<Work> {
  // The parsers are loaded only when they are needed.
  const { planOf, refuseUnknownNames, tryLesson } = await import("../check/mutants/try-lesson");
  const withCode = lessons.filter(({ code }) => Object.keys(code).length > 0);
  const plans = await gather(withCode.map((lesson) => () => planOf(course, lesson)));
  refuseUnknownNames(plans, options.only ?? []);
  return async (jobs) => {
    const results: boolean[] = [];
    for (const plan of plans) results.push(await tryLesson(jobs, plan, options));
    return results;
  };
}

function sumUp(results: boolean[]): void {
  const failed = results.filter((holds) => !holds).length;
  console.log(`\n${results.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}

async function check(courseArgument: string | undefined, options: CheckOptions): Promise<void> {
  if (!options.mutants && (options.sample ?? options.only)) throw new UserError("--sample and --only need --mutants.");
  if (options.mutants && options.seeds) throw new UserError("--mutants takes one --seed. Run --seeds without it.");
  if (options.language && !options.native) throw new UserError("--language needs --native.");
  if (options.native && options.mutants) throw new UserError("--mutants runs in the sandbox. Leave out --native.");
  const course = openCourse(resolveCourseDir(courseArgument));
  const slugs = options.lesson ? [options.lesson] : course.slugs;
  const lessons = await gather(slugs.map((slug) => () => loadLesson(course, slug)));
  if (options.native) {
    const { proveNatively } = await import("../native/proofs");
    return sumUp(await proveNatively(lessons, { ...options, secrets: [course.dir] }));
  }
  const work = options.mutants ? await mutantWork(course, lessons, options) : proofWork(lessons, options);

  const browser = await HeadlessBrowser.launch();
  try {
    sumUp(await work(new Jobs(browser, options.jobs)));
  } finally {
    await browser.close();
  }
}

export function register(program: Command): void {
  program
    .command("check")
    .description("prove that solutions pass, starters fail, and each mistake fails its check")
    .argument("[course]", "the course's folder (default: this folder's course, else the bundled one)")
    .option("--lesson <slug>", "prove only this lesson", parseSlug)
    .option("--seed <n>", "the seed of the checks' inputs", parseSeed, PAGE_SEED)
    .option("--seeds <n>", "try each solution and mistake with this many seeds", wholeNumber(1, 1000))
    .option("--mutants", "alter the solutions by machine: wrong answers must lose marks, and right ones keep them")
    .option("--sample <n>", "with --mutants: try only this many in each language, by the seed", wholeNumber(1, 100_000))
    .option("--only <name...>", "with --mutants: try only those with these names, in which * is any text")
    .option("--native", "prove the native languages instead, with this computer's toolchains")
    .option("--language <id...>", "with --native: only these, which may also be the sandbox's own")
    .option("--jobs <n>", "how many proofs run at once", wholeNumber(1, 64), DEFAULT_JOBS)
    .option("--verbose", "also print what a student would read for each starter, mistake and mutant")
    .action(check);
}
