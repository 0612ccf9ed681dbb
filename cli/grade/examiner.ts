import type { CheckRequest, Verdict } from "../../sandbox/grader/verdict";
import { HeadlessBrowser, type HeadlessSandbox } from "../headless";

/** A browser slowly grows, so it is replaced now and then. */
const VERDICTS_PER_BROWSER = 100;
/** Programs have limits of their own. This ends a check that loops, or a browser that hangs, and gives no mark. */
const PATIENCE_MINUTES = 15;

/** Holds only what decides the verdict, since a kept verdict is found by its request. */
export function requestFor(
  { programs, broker, packages, checks, hiddenChecks, questions }: CheckRequest["lesson"],
  { language, files, answers }: Pick<CheckRequest, "language" | "files" | "answers">,
  seed: number,
): CheckRequest {
  return { lesson: { programs, broker, packages, checks, hiddenChecks, questions }, language, files, answers, seed };
}

/** Whether it gave a score that another try would give too. */
export function isFinal(attempt: Attempt): attempt is Attempt & { verdict: Verdict } {
  return !attempt.trouble && attempt.verdict !== undefined && attempt.verdict.score !== null;
}

export interface Attempt {
  verdict?: Verdict;
  /** Why there is no verdict, or why it may not be the student's doing. */
  trouble?: string;
}

/** Runs checks for one student after another, in a browser of its own, so that a crash touches no other job. */
export class Examiner {
  private browser: HeadlessBrowser | undefined;
  private sandbox: HeadlessSandbox | undefined;
  private verdicts = 0;
  private trouble: string | undefined;
  private onCrash: (() => void) | undefined;

  /** If only the programs' frame dies, the sandbox carries on and fails that check. `persevere` waits for it to. */
  async attempt(request: CheckRequest, persevere: boolean): Promise<Attempt> {
    if (this.trouble || this.verdicts === VERDICTS_PER_BROWSER) await this.close();
    // A browser may be killed as it starts. One that fails twice will not start at all, which ends the run.
    const browser = (this.browser ??= await HeadlessBrowser.launch().catch(() => HeadlessBrowser.launch()));
    let deadline: NodeJS.Timeout | undefined;
    try {
      const verdict = await new Promise<Verdict | undefined>((resolve, reject) => {
        this.onCrash = persevere ? undefined : () => resolve(undefined);
        deadline = setTimeout(
          () => reject(new Error(`no verdict came in ${PATIENCE_MINUTES} minutes`)),
          PATIENCE_MINUTES * 60_000,
        );
        this.check(browser, request).then(resolve, reject);
      });
      return { verdict, trouble: this.trouble };
    } catch (error) {
      return { trouble: (this.trouble = (error as Error).message.split("\n")[0]) };
    } finally {
      clearTimeout(deadline);
    }
  }

  async close(): Promise<void> {
    await this.browser?.close();
    this.browser = this.sandbox = this.trouble = undefined;
    this.verdicts = 0;
  }

  private async check(browser: HeadlessBrowser, request: CheckRequest): Promise<Verdict> {
    if (this.sandbox) await this.sandbox.forgetLearner();
    else {
      this.sandbox = await browser.openSandbox();
      this.sandbox.onCrash = () => {
        this.trouble = "the sandbox crashed";
        this.onCrash?.();
      };
    }
    this.verdicts++;
    return this.sandbox.check(request);
  }
}
