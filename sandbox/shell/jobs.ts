import type { Job, Signal } from "../kernel/streams";
import { ShellError } from "./errors";
import { SHELL_LIMITS } from "./limits";
import type { Scope } from "./scope";

/** Some that have ended are kept, since `wait $!` may come later. */
const REMEMBERED = 200;

export interface BackgroundJob extends Job {
  number: number;
  pid: number;
  command: string;
  /** The shell or script that started it, and may `wait` for it. */
  owner: Scope;
  status?: number;
}

/** The commands that one terminal started with `&`. */
export class Jobs {
  private all: BackgroundJob[] = [];

  get running(): BackgroundJob[] {
    return this.all.filter((job) => job.status === undefined);
  }

  add(command: string, owner: Scope, pid: number, start: () => Job): BackgroundJob {
    const { running } = this;
    if (running.length >= SHELL_LIMITS.backgroundJobs) {
      throw new ShellError(`${running.length} background jobs are running already`);
    }
    const number = (running.at(-1)?.number ?? 0) + 1;
    const job: BackgroundJob = { ...start(), number, pid, command, owner };
    void job.done.then((status) => (job.status = status));
    this.all = [
      ...this.all.filter((old, index) => old.status === undefined || index > this.all.length - REMEMBERED),
      job,
    ];
    return job;
  }

  /** By `%1`, `%%` or process id. */
  find(name: string): BackgroundJob | undefined {
    if (/^%[%+]?$/.test(name)) return this.running.at(-1);
    return this.all.findLast((job) => name === `%${job.number}` || name === String(job.pid));
  }

  signalAll(signal: Signal): void {
    for (const job of this.running) job.signal(signal);
  }
}
