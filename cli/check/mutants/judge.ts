import type { CheckRequest, CheckResult, Verdict } from "../../../sandbox/grader/verdict";
import type { HeadlessSandbox } from "../../headless";
import type { Answer } from "./make";

interface KnownCheck {
  id: string;
  /** The programs that it starts. */
  programs: string[];
  /** By file: how often it was tried on a mutant of that, and how often it killed one. */
  record: Map<string, { tries: number; kills: number }>;
  /** How long it took when it last passed. A kill ends it early, so the time of one says little. */
  passMs: number;
}

/** Finds a check that an altered solution fails, with as few and as short runs as it can. */
export class Judge {
  private readonly checks: KnownCheck[];

  constructor(
    private readonly solution: CheckRequest,
    /** The solution's, with its programs noted. */
    verdict: Verdict,
    private readonly standalone: string[],
  ) {
    this.checks = verdict.checks.flatMap(({ id, points, programs }) =>
      programs && points > 0 ? { id, programs, record: new Map(), passMs: 0 } : [],
    );
  }

  /** Nothing, if it gets full marks. */
  async firstFailure(sandbox: HeadlessSandbox, { changed }: Answer): Promise<CheckResult | undefined> {
    const files = Object.keys(changed);
    const key = files.join();
    for (const check of this.checksFor(files).sort((a, b) => killRate(b, key) - killRate(a, key))) {
      const began = performance.now();
      const request = { ...this.solution, files: { ...this.solution.files, ...changed }, only: [check.id] };
      const result = (await sandbox.check(request)).checks[0]!;
      const { tries = 0, kills = 0 } = check.record.get(key) ?? {};
      check.record.set(key, { tries: tries + 1, kills: kills + Number(result.outcome !== "passed") });
      if (result.outcome !== "passed") return result;
      check.passMs = performance.now() - began;
    }
    return undefined;
  }

  /** A run is the same each time, so a check that never starts a changed program passes as it did for the solution. */
  private checksFor(files: string[]): KnownCheck[] {
    const matters = (check: KnownCheck, file: string): boolean =>
      !this.standalone.includes(file) || check.programs.includes(file);
    return this.checks.filter((check) => files.some((file) => matters(check, file)));
  }
}

/** Kills to be expected for each millisecond. A check that has never passed comes first. */
function killRate({ record, passMs }: KnownCheck, key: string): number {
  const { tries = 0, kills = 0 } = record.get(key) ?? {};
  return (kills + 1) / (tries + 2) / (passMs + 1);
}
