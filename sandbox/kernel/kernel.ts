import type { LogEvent, ProcessEnd } from "../events/log-event";
import { Installation } from "../packages/installation";
import type { Package } from "../packages/package";
import type { Clock } from "../time/clock";
import { Random } from "../time/random";
import type { Lineage, RunCommand } from "./children";
import { FileSystem } from "./file-system";
import { Claims } from "./files/claims";
import { Disk } from "./files/disk";
import type { Host } from "./host";
import { LIMITS } from "./limits";
import { Network } from "./network";
import type { Pace } from "./pace";
import { Pids } from "./pids";
import { Process, type ProcessSpec } from "./process";
import { PROJECT_DIR } from "./protocol";
import { SharedPipes } from "./shared-pipes";
import { X509Library } from "./tls/library";
import type { Workers } from "./workers";

export interface KernelOptions {
  clock: Clock;
  pace: Pace;
  workers: Workers;
  seed: number;
  /** On offer besides the built-in ones, the preferred version of each first. */
  packages?: Package[];
}

/** What a program that polls in vain, or requeues one message for ever, keeps causing. */
const GOING_IN_CIRCLES = new Set<LogEvent["type"]>(["get.empty", "message.delivered", "message.requeued"]);

/** Hosts, their processes, and the event log. It knows no command and no server. */
export class Kernel {
  readonly clock: Clock;
  readonly pace: Pace;
  readonly workers: Workers;
  readonly random: Random;
  readonly network: Network;
  /** The learner's own computer, where terminals open. */
  readonly host: Host;
  readonly pipes = new SharedPipes();
  readonly processes = new Map<number, Process>();
  readonly pids = new Pids();
  readonly claims: Claims;
  readonly x509: X509Library;
  /** Starts the children of programs. Whoever has commands sets it. */
  runCommand: RunCommand = () => "ENOENT";
  /** Running totals, from which a process learns what its own turn caused. */
  readonly activity = { published: 0, progress: 0 };
  /** Hears what any program prints. Output is too bulky for the event log. */
  onOutput: (pid: number, data: Uint8Array) => void = () => {};
  private readonly listeners = new Set<(event: LogEvent) => void>();
  private readonly disk: Disk;

  constructor(options: KernelOptions) {
    this.clock = options.clock;
    this.pace = options.pace;
    this.workers = options.workers;
    this.random = new Random(options.seed);
    this.disk = new Disk(this.clock);
    this.claims = new Claims(this.clock, this.workers);
    this.x509 = new X509Library(this.clock, this.pace);
    this.network = new Network(this.clock, "warren");
    this.host = {
      files: this.newFileSystem(),
      network: this.network.gateway,
      packages: Installation.complete(options.packages),
    };
    this.host.files.apply({ op: "mkdir", path: "/tmp" });
    this.host.files.apply({ op: "mkdir", path: PROJECT_DIR });
  }

  /** An empty tree with a quota of its own, which this machine's other trees can mount. */
  newFileSystem(): FileSystem {
    return new FileSystem(this.disk);
  }

  subscribe(listener: (event: LogEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Events that rebuild the present state. */
  snapshot(): LogEvent[] {
    return [...this.processes.values()].map((process) => this.startOf(process));
  }

  emit(event: LogEvent): void {
    if (event.type === "message.published") this.activity.published++;
    if (!GOING_IN_CIRCLES.has(event.type) || (event.type === "message.delivered" && event.autoAck)) {
      this.activity.progress++;
    }
    for (const listener of this.listeners) listener(event);
  }

  spawn(spec: ProcessSpec): Process {
    const given = spec.lineage;
    const lineage: Lineage = given && !given.program ? given : { pid: this.pids.next(), parentPid: given?.parentPid };
    const process = new Process(this, lineage, spec);
    lineage.program = process;
    if (lineage !== given) this.pids.add(spec.host, lineage, process);
    this.processes.set(process.pid, process);
    this.emit(this.startOf(process));
    if (this.processes.size > LIMITS.processes) process.exceed(`${LIMITS.processes} programs are running already.`);
    return process;
  }

  ended({ pid }: Process, end: ProcessEnd): void {
    this.processes.delete(pid);
    this.pipes.release(pid);
    this.emit({ type: "process.ended", at: this.clock.now(), pid, ...end });
  }

  dispose(): void {
    this.listeners.clear();
    this.pids.killAll();
  }

  private startOf({ pid, label, spec }: Process): LogEvent {
    const { runtime, args, host } = spec;
    return { type: "process.started", at: this.clock.now(), pid, label, runtime, args, ...host.placement };
  }
}
