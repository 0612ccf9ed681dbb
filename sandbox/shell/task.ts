import type { Timer } from "../time/clock";
import type { Kernel } from "../kernel/kernel";
import { SIGNAL_EXIT_CODES, type Job, type Signal } from "../kernel/streams";
import { Usage } from "../kernel/usage";
import { Jump, ShellError } from "./errors";
import type { Traps } from "./traps";

// The shell's own commands take no time, so an endless loop of them would stop the clock and hold the machine's thread.
// A line that has run so many that it is probably endless pauses often. Before that it pauses only on the wall clock,
// to let keys through: on the virtual one, a pause would look as if the line were waiting.
const BRISK = { steps: 200, pauseMs: 1 };
const SLOW = { steps: 10, pauseMs: 20 };
const BRISK_STEPS = 30_000;
/** Unless told otherwise, these are taken to come from the keyboard, which signals a shell together with its command. */
const TYPED = new Set<Signal>(["SIGINT", "SIGQUIT"]);

/** The part of a command line that a signal reaches. Whatever the shell waits for, it waits through this. */
export class Task {
  /** How many signals have come, including those that a program handled. */
  signalCount = 0;
  /** A signal that these catch stops nothing, and is not counted. */
  traps: Traps | undefined;
  private stoppedBy: Signal | undefined;
  private readonly listeners = new Set<Job["signal"]>();

  /** All the tasks of one command line share `spent`. */
  constructor(
    private readonly kernel: Pick<Kernel, "clock" | "pace">,
    readonly spent = { steps: 0, programs: 0, tasks: 0, pausedUntilMs: 0, output: new Usage(kernel.clock, false) },
  ) {}

  /** Runs `work` as a task of its own. Signals reach it only through the job. */
  start(work: (task: Task) => Promise<number>): Job {
    const task = new Task(this.kernel, this.spent);
    this.spent.tasks++;
    return { done: work(task).finally(() => this.spent.tasks--), signal: task.signal };
  }

  /** Waits for a job, passing signals on to it. */
  async supervise(job: Job): Promise<number> {
    const listener: Job["signal"] = (signal, options) => job.signal(signal, options);
    this.listeners.add(listener);
    if (this.stoppedBy) job.signal(this.stoppedBy);
    const status = await job.done;
    this.listeners.delete(listener);
    // As in bash, the line goes on after a program that dealt with Ctrl+C itself.
    if (this.stoppedBy === "SIGINT" && status !== SIGNAL_EXIT_CODES.SIGINT) this.stoppedBy = undefined;
    return status;
  }

  get isStopped(): boolean {
    return this.stoppedBy !== undefined;
  }

  /** Lets a stopped shell run its `EXIT` trap. False after SIGKILL. */
  resume(): boolean {
    if (this.stoppedBy !== "SIGKILL") this.stoppedBy = undefined;
    return !this.isStopped;
  }

  throwIfStopped(): void {
    if (this.stoppedBy) throw new Jump("signal", SIGNAL_EXIT_CODES[this.stoppedBy]);
  }

  /** Gives up at a signal. */
  async wait<Value>(promise: Promise<Value>): Promise<Value> {
    this.throwIfStopped();
    let listener!: (signal: Signal) => void;
    try {
      return await new Promise<Value>((resolve, reject) => {
        listener = (signal) => reject(new Jump("signal", SIGNAL_EXIT_CODES[signal]));
        this.listeners.add(listener);
        promise.then(resolve, reject);
      });
    } finally {
      this.listeners.delete(listener);
    }
  }

  async sleep(durationMs: number): Promise<void> {
    let timer: Timer | undefined;
    const due = new Promise<void>((resolve) => (timer = this.after(durationMs, resolve)));
    await this.wait(due).finally(() => timer?.cancel());
  }

  /** A browser fires a timer of more than 24 days at once, so such a one is never set. */
  after(durationMs: number, callback: () => void): Timer | undefined {
    return durationMs < 2 ** 31 ? this.kernel.clock.setTimer(durationMs, callback) : undefined;
  }

  /** Call before each step of anything that may never end. */
  async pace(): Promise<void> {
    this.throwIfStopped();
    const { spent, kernel } = this;
    const rate = ++spent.steps > BRISK_STEPS ? SLOW : BRISK;
    if (spent.steps % rate.steps !== 0 || (rate === BRISK && kernel.pace.virtualTime)) return;
    // Pauses queue up, so that many busy tasks together get no further than one.
    const nowMs = kernel.clock.now();
    spent.pausedUntilMs = Math.max(spent.pausedUntilMs, nowMs) + rate.pauseMs;
    await this.sleep(spent.pausedUntilMs - nowMs);
  }

  /** The shell's commands may print as much as a program may. */
  countOutput(data: Uint8Array): void {
    const limit = this.spent.output.countEffects([{ type: "output", stream: "stdout", data }]);
    if (limit) throw new ShellError(`Warren stopped this command: ${limit}`, SIGNAL_EXIT_CODES.SIGKILL);
  }

  readonly signal: Job["signal"] = (signal, options) => {
    if (this.traps?.catch(signal)) {
      if (!this.traps.pending.has(signal) || (options?.alone ?? !TYPED.has(signal))) return;
    } else {
      if (this.stoppedBy !== "SIGKILL") this.stoppedBy = signal;
      this.signalCount++;
    }
    for (const listener of this.listeners) listener(signal, options);
  };
}
