import { loadChecks } from "../../../sandbox/grader/load-checks";
import { verdictOf, type CheckRequest, type CheckResult, type Verdict } from "../../../sandbox/grader/verdict";
import type { HeadlessSandbox } from "../../headless";
import type { Experience } from "./experience";
import type { Answer } from "./make";

interface KnownCheck {
  id: string;
  /** The programs that it starts. */
  programs: string[];
  /** How long it took when it last passed. */
  passMs: number;
}

/** About how far a check gets before it kills a mutant. */
const SHARE_BEFORE_A_KILL = 0.25;

/** Finds a check that an altered solution fails, with as few and as short runs as it can. */
export class Judge {
  private readonly checks: KnownCheck[] = [];

  constructor(
    private readonly solution: CheckRequest,
    private readonly standalone: string[],
    private readonly experience: Experience,
  ) {}

  /** Comes first, and shows what each check starts and costs. */
  async trySolution(sandbox: HeadlessSandbox): Promise<Verdict> {
    const results: CheckResult[] = [];
    for (const { id, points } of loadChecks(this.solution.lesson).checks) {
      const began = performance.now();
      const result = (await sandbox.check({ ...this.solution, only: [id], notePrograms: true })).checks[0]!;
      if (points > 0) this.checks.push({ id, programs: result.programs!, passMs: performance.now() - began });
      results.push(result);
    }
    return verdictOf(results);
  }

  /** Nothing, if it gets full marks. */
  async firstFailure(sandbox: HeadlessSandbox, answer: Answer): Promise<CheckResult | undefined> {
    const files = { ...this.solution.files, ...answer.changed };
    for (const check of this.checksFor(answer)) {
      const began = performance.now();
      const result = (await sandbox.check({ ...this.solution, files, only: [check.id] })).checks[0]!;
      this.experience.note(check.id, answer, result.outcome !== "passed");
      if (result.outcome !== "passed") return result;
      check.passMs = performance.now() - began;
    }
    return undefined;
  }

  /**
   * First those that promise the most kills for their time. A run is the same each time, so a check that never starts
   * a changed program passes as it did for the solution, and is left out.
   */
  private checksFor(answer: Answer): KnownCheck[] {
    const matters = ({ programs }: KnownCheck): boolean =>
      Object.keys(answer.changed).some((file) => !this.standalone.includes(file) || programs.includes(file));
    const promise = ({ id, passMs }: KnownCheck): number => {
      const chance = this.experience.chanceOfKill(id, answer);
      return chance / (passMs * (1 - chance + chance * SHARE_BEFORE_A_KILL));
    };
    return this.checks.filter(matters).sort((a, b) => promise(b) - promise(a));
  }
}
