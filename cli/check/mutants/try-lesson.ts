import type { CheckRequest, CheckResult } from "../../../sandbox/grader/verdict";
import { languageOfFile, type Language } from "../../../sandbox/languages/languages";
import type { FullLesson } from "../../../sandbox/lesson/compiled";
import { Random } from "../../../sandbox/time/random";
import type { Course } from "../../course/course";
import { readLessonSource } from "../../course/front-matter";
import type { HeadlessSandbox } from "../../headless";
import { UserError } from "../../user-error";
import type { Jobs } from "../jobs";
import { describe, notPassed, solutionRequest } from "../proofs";
import { tell } from "../tell";
import { exampleArguments } from "./examples";
import { EXCEPTIONS_FILE, matches, readExceptions, type Exceptions } from "./exceptions";
import { Experience } from "./experience";
import { Judge } from "./judge";
import { combineVariants, makeAnswers, type Answer, type Answers } from "./make";
import { adviceOn, diffOf, summaryOf, type Tally } from "./report";

export interface MutantOptions {
  seed: number;
  /** How many mutants and variants to try in each language. */
  sample?: number;
  /** Patterns for the names of those to try. */
  only?: string[];
  verbose?: boolean;
}

/** All that is known of a lesson's mutants before any is run. */
export interface Plan {
  lesson: FullLesson;
  exceptions: Exceptions;
  answers: Map<Language, Answers>;
}

export function planOf(course: Course, lesson: FullLesson): Plan {
  const { dir, body } = readLessonSource(course, lesson.slug);
  const examples = exampleArguments(lesson.programs, body);
  const languages = Object.keys(lesson.code) as Language[];
  const answers = new Map(languages.map((language) => [language, makeAnswers(lesson, language, examples)]));
  return { lesson, exceptions: readExceptions(dir), answers };
}

/** The patterns in the list of harmless mutants that name none. */
export function staleEntries({ exceptions, answers }: Plan): string[] {
  const names = [...answers.values()].flatMap(({ mutants }) => mutants.map(({ name }) => name));
  const patterns = exceptions.harmless.flatMap(({ mutants }) => mutants);
  // A course may take a bundled lesson in fewer languages than it has.
  const applies = (pattern: string): boolean => {
    const language = languageOfFile(pattern.split(":")[0]!);
    return !language || answers.has(language);
  };
  return patterns.filter((pattern) => applies(pattern) && !names.some((name) => matches(pattern, name)));
}

/** Otherwise a misspelt name would pass, with nothing tried. */
export function refuseUnknownNames(plans: Plan[], patterns: string[]): void {
  const answers = plans.flatMap((plan) => [...plan.answers.values()]);
  const names = answers.flatMap(({ mutants, variants }) => [...mutants, ...variants]).map(({ name }) => name);
  const unknown = patterns.find((pattern) => !names.some((name) => matches(pattern, name)));
  if (unknown) throw new UserError(`no mutant or variant is named "${unknown}". Put * for any part of a name.`);
}

function choose(answers: Answer[], { seed, sample = Infinity, only }: MutantOptions): Set<Answer> {
  const random = new Random(seed);
  const wanted = answers.filter(({ name }) => only?.some((pattern) => matches(pattern, name)) ?? true);
  const lots = wanted.map((answer) => ({ answer, lot: random.fraction() })).sort((a, b) => a.lot - b.lot);
  return new Set(lots.slice(0, sample).map(({ answer }) => answer));
}

/** The runs of one lesson in one language. */
class Trial {
  private readonly solution: CheckRequest;
  private readonly label: string;

  constructor(
    private readonly plan: Plan,
    private readonly language: Language,
    private readonly options: MutantOptions,
    private readonly tally: Tally,
    private readonly experience: Experience,
  ) {
    this.solution = solutionRequest(plan.lesson, language, options.seed);
    this.label = `${plan.lesson.slug}, ${language}`;
  }

  async run(jobs: Jobs): Promise<void> {
    const { harmless, disallowed } = this.plan.exceptions;
    const { mutants, variants, standalone } = this.plan.answers.get(this.language)!;
    const patterns = harmless.flatMap((entry) => entry.mutants);
    const suspects = mutants.filter(({ name }) => !patterns.some((pattern) => matches(pattern, name)));
    const allowed = variants.filter(({ name }) => !disallowed.some(({ variant }) => variant === name));
    this.tally.made += mutants.length;
    this.tally.harmless += mutants.length - suspects.length;
    const chosen = choose([...allowed, ...suspects], this.options);
    if (chosen.size === 0) return;

    const judge = new Judge(this.solution, standalone, this.experience);
    const verdict = await jobs.run((sandbox) => judge.trySolution(sandbox));
    // If the solution fails, so does every mutant, and that shows nothing.
    if (!this.noteRightAnswer("the solution passes", notPassed(verdict))) return;
    const isChosen = (answer: Answer): boolean => chosen.has(answer);
    const tries = [
      (sandbox: HeadlessSandbox) => this.tryVariants(judge, sandbox, allowed.filter(isChosen)),
      ...suspects.filter(isChosen).map((mutant) => async (sandbox: HeadlessSandbox) => {
        this.noteMutant(mutant, await judge.firstFailure(sandbox, mutant));
      }),
    ];
    await jobs.each(tries, (sandbox, attempt) => attempt(sandbox));
  }

  /** A right answer must meet every check, which is costly. So they go as one, and singly only to find who failed. */
  private async tryVariants(judge: Judge, sandbox: HeadlessSandbox, variants: Answer[]): Promise<void> {
    const together = combineVariants(this.plan.lesson, this.language, variants);
    const allPass = variants.length > 1 && !(await judge.firstFailure(sandbox, together));
    for (const variant of variants) {
      const failure = allPass ? undefined : await judge.firstFailure(sandbox, variant);
      const objections = failure ? [describe(failure), diffOf(this.solution.files, variant)] : [];
      this.noteRightAnswer(`the variant ${variant.name} keeps full marks`, objections);
    }
  }

  private noteRightAnswer(claim: string, objections: string[]): boolean {
    const holds = objections.length === 0;
    this.tally.variants++;
    if (!holds) this.tally.wronged++;
    if (!holds || this.options.verbose) tell(holds, `${this.label}: ${claim}`, objections);
    return holds;
  }

  private noteMutant(mutant: Answer, failure: CheckResult | undefined): void {
    const diff = (): string => diffOf(this.solution.files, mutant);
    if (!failure) {
      this.tally.survivors.push(mutant.name);
      return tell(false, `${this.label}: full marks for ${mutant.name}`, [diff()]);
    }
    this.tally.killed++;
    // A student with this slip would get no score at all.
    if (failure.outcome === "broken")
      tell("warning", `${this.label}: no score for ${mutant.name}`, [describe(failure), diff()]);
    else if (this.options.verbose) tell(true, `${this.label}: killed ${mutant.name}`, [describe(failure)]);
  }
}

/** Prints what it finds, and says whether every mutant is accounted for and every right answer has full marks. */
export async function tryLesson(jobs: Jobs, plan: Plan, options: MutantOptions): Promise<boolean> {
  const { slug } = plan.lesson;
  const began = performance.now();
  const tally: Tally = { made: 0, killed: 0, harmless: 0, survivors: [], variants: 0, wronged: 0 };
  const experience = new Experience();
  for (const language of plan.answers.keys()) await new Trial(plan, language, options, tally, experience).run(jobs);

  const stale = staleEntries(plan);
  if (stale.length > 0) tell("warning", `${slug}: ${EXCEPTIONS_FILE} lists mutants that are not made`, stale);
  const holds = tally.survivors.length === 0 && tally.wronged === 0;
  const advice = tally.survivors.length > 0 ? [adviceOn(slug, tally.survivors)] : [];
  tell(holds, summaryOf(slug, tally, (performance.now() - began) / 1000), advice);
  return holds;
}
