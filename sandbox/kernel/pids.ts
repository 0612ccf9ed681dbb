import type { Lineage } from "./children";
import type { Host } from "./host";
import { CHILD_PIDS } from "./protocol";
import type { Job, Signal } from "./streams";

const FIRST_CHILD_PID = 1_000_000;

interface Entry {
  host: Host;
  lineage: Lineage;
  job: Job;
}

/** Whatever has a process id: programs, and the commands that they or a shell have started. */
export class Pids {
  /** Grows whenever one comes or goes. */
  version = 0;
  private readonly entries = new Map<number, Entry>();
  private last = 100;
  private ranges = 0;

  next(): number {
    return ++this.last;
  }

  /** A process cannot wait to learn its child's id, so it picks one from a range of its own, which starts here. */
  nextRange(): number {
    return FIRST_CHILD_PID + this.ranges++ * CHILD_PIDS;
  }

  /** Lists the job until it ends. A command takes the place of the program that shares its id. */
  add(host: Host, lineage: Lineage, job: Job): void {
    this.entries.set(lineage.pid, { host, lineage, job });
    this.version++;
    void job.done.then(() => {
      if (this.entries.get(lineage.pid)?.job === job) this.entries.delete(lineage.pid);
      this.version++;
    });
  }

  has(pid: number): boolean {
    return this.entries.has(pid);
  }

  on(host: Host): number[] {
    return [...this.entries].filter(([, entry]) => entry.host === host).map(([pid]) => pid);
  }

  /** Signals one process, and not its children. False if the host has no such process. */
  kill(host: Host, pid: number, signal: Signal): boolean {
    const entry = this.entries.get(pid);
    if (entry?.host !== host) return false;
    const { program } = entry.lineage;
    if (program && program.exitCode === undefined) program.signal(signal, { alone: true });
    else entry.job.signal(signal);
    return true;
  }

  killAll(): void {
    for (const { job } of this.entries.values()) job.signal("SIGKILL");
  }
}
