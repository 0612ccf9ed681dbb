import { CHILD_PIDS, type Launch } from "../kernel/protocol";

/** The processes on this one's host, as of the start of its turn, and the children that it has started since. */
export class KnownPids {
  private alive: Set<number>;
  private children = 0;

  constructor(private readonly launch: Launch) {
    this.alive = new Set(launch.pids);
  }

  get hasOthers(): boolean {
    return this.alive.size > 1;
  }

  has(pid: number): boolean {
    return pid === this.launch.pid || this.alive.has(pid);
  }

  /** The id for a `spawn` effect. As on Linux, ids come round again. */
  nextChild(): number {
    for (;;) {
      const pid = this.launch.firstChildPid + (this.children++ % CHILD_PIDS);
      if (this.alive.has(pid) && this.alive.size < CHILD_PIDS) continue;
      this.alive.add(pid);
      return pid;
    }
  }

  update(pids: number[]): void {
    this.alive = new Set(pids);
  }
}
