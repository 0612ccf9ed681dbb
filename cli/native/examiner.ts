import { markQuestions, runCheck } from "../../sandbox/grader/grade";
import { loadChecks, type LoadedCheck } from "../../sandbox/grader/load-checks";
import { NativeScene } from "../../sandbox/grader/native-scene";
import { verdictOf, type CheckRequest, type CheckResult, type Verdict } from "../../sandbox/grader/verdict";
import type { FromAgent, NativeComputer } from "../../sandbox/kernel/native-protocol";
import type { NativeLanguage } from "../../sandbox/languages/native";
import type { SimulationHost } from "../../sandbox/machine/simulation";
import { AgentLink } from "./agent-link";
import { build, missingLibraryIn, type Built, type Project } from "./build";
import type { Isolation } from "./isolation";
import { AMQP_PORT, MANAGEMENT_PORT, type Report } from "./protocol";
import { findToolchain } from "./toolchains/find";
import type { Toolchain } from "./toolchains/toolchain";
import { checksAtOnce, Slots, type Company, type Slot } from "./slots";

export const QUIET_SECONDS = { grading: 90, practice: 10 };
/** Checks allow a tenth of a second here and there, so a run that was woken later than that proves no failure. */
const TOLERATED_LAG_MS = 100;

export interface NativeRequest extends Omit<CheckRequest, "language"> {
  language: NativeLanguage;
}

export interface ExaminerOptions {
  /** Without it, programs run as the user, and checks take the broker's port in turn. */
  isolation?: Isolation;
  quietSeconds: number;
  /** The student's own folder. */
  home?: string;
}

export interface CheckOptions {
  onResult?: (result: CheckResult) => void;
  /** A failure is what is hoped for, so it is not tried again. */
  expectsFailure?: boolean;
  signal?: AbortSignal;
}

interface Try {
  result: CheckResult;
  cutAWait: boolean;
  lagged: boolean;
}

const noRuntime = (): Promise<never> => Promise.reject(new Error("it runs only in the sandbox"));
const HOST: SimulationHost = {
  workers: { acquire: noRuntime, bundle: noRuntime, watchdog: () => ({ cancel() {} }) },
  nextTask: () => new Promise(setImmediate),
};

function isForMachine(report: Report): report is FromAgent {
  return !["ready", "failed", "built"].includes(report.type);
}

function computerOf(link: AgentLink, toolchain: Toolchain, slot: Slot, signal?: AbortSignal): NativeComputer {
  return {
    now: () => performance.now(),
    send: (message) => link.send(message),
    async receive(withinMs) {
      signal?.throwIfAborted();
      return (await link.receive(withinMs)).filter(isForMachine);
    },
    onStarting: (count) => void (slot.starting = count),
    diagnose(output) {
      const { name, message = "" } = toolchain.crash?.exec(output)?.groups ?? {};
      return { error: name ? { name, message } : undefined, lacks: missingLibraryIn(output, toolchain) };
    },
  };
}

/** Runs a lesson's checks on real programs. Any number of requests may be under way at once. */
export class NativeExaminer {
  readonly slots: Slots;
  private readonly toolchains = new Map<string, Toolchain>();

  constructor(private readonly options: ExaminerOptions) {
    this.slots = new Slots(options.isolation ? checksAtOnce() : 1);
  }

  toolchainOf(language: NativeLanguage): Toolchain {
    if (!this.toolchains.has(language.id)) this.toolchains.set(language.id, findToolchain(language, this.options.home));
    return this.toolchains.get(language.id)!;
  }

  async check(request: NativeRequest, options: CheckOptions = {}): Promise<Verdict> {
    const { isolation, quietSeconds } = this.options;
    const { language, files, lesson, only } = request;
    const toolchain = this.toolchainOf(language);
    const project = { language, toolchain, files, enclosure: isolation && { ...isolation, reads: toolchain.reads } };
    const names = lesson.programs.map(({ name }) => name);
    const built = await this.slots.take("together", () => build(project, names));

    const { checks, answerKeys } = loadChecks(lesson);
    const judged = checks
      .filter(({ id }) => only?.includes(id) ?? true)
      .map(async (check) => {
        const tryIt = (company: Company): Promise<Try> =>
          this.slots.take(company, (slot) =>
            this.tryCheck(check, request, { ...project, built }, slot, options.signal),
          );
        const last = options.expectsFailure ? await tryIt("together") : await this.untilSure(tryIt);
        options.onResult?.(last.result);
        return last;
      });
    // Every check has ended, and freed its port, before an error is passed on.
    await Promise.allSettled(judged);
    const tries = await Promise.all(judged);
    const questions = markQuestions(request, answerKeys);
    for (const result of questions) options.onResult?.(result);
    const verdict = verdictOf([...tries.map(({ result }) => result), ...questions]);
    const note = `Long quiet waits beside a running program were cut to ${quietSeconds} s.`;
    return tries.some(({ cutAWait }) => cutAWait) ? { ...verdict, notes: [note] } : verdict;
  }

  /** A failure counts if it comes again, word for word, on a calm computer, or else if it comes with nothing beside it. */
  private async untilSure(tryIt: (company: Company) => Promise<Try>): Promise<Try> {
    const first = await tryIt("together");
    if (first.result.outcome !== "failed") return first;
    const second = await tryIt("calm");
    const isSure = second.result.message === first.result.message && !second.lagged;
    return second.result.outcome !== "failed" || isSure ? second : tryIt("alone");
  }

  private async tryCheck(
    check: LoadedCheck,
    request: NativeRequest,
    { built, toolchain, enclosure }: Project & { built: Built },
    slot: Slot,
    signal: AbortSignal | undefined,
  ): Promise<Try> {
    signal?.throwIfAborted();
    const link = new AgentLink(enclosure);
    try {
      await link.setUp(built.files, built.built, enclosure ? [AMQP_PORT, MANAGEMENT_PORT] : [AMQP_PORT]);
      const computer = computerOf(link, toolchain, slot, signal);
      const setting = { computer, commandOf: built.commandOf, quietMs: this.options.quietSeconds * 1000 };
      let scene!: NativeScene;
      const result = await runCheck(
        check,
        { ...request, language: request.language.id },
        (options, programs) => (scene = new NativeScene({ ...options, host: HOST }, programs, setting)),
      );
      signal?.throwIfAborted();
      const { cutAWait, gaveUpEarly, worstLagMs } = scene;
      const message = "This check waits too long to be judged with a toolchain of your own.";
      const isDoubtful = gaveUpEarly && result.outcome === "failed";
      return {
        result: isDoubtful ? { ...result, outcome: "not-gradable", earned: undefined, message } : result,
        cutAWait,
        lagged: worstLagMs > TOLERATED_LAG_MS,
      };
    } finally {
      await link.close();
    }
  }
}
