// A container's life.
//
//   created → running ⇄ paused
//                ↓ ↑
//     exited ← restarting        by its restart policy, or by `docker restart`

import type { ContainerState, ContainerStatus, Placement } from "../events/container-events";
import { SIGNAL_NAMES } from "../kernel/signals";
import { NO_INPUT, Pipe, SIGNAL_EXIT_CODES, writeText } from "../kernel/streams";
import type { Job, Signal, Sink, Stdio } from "../kernel/streams";
import type { Clock, Timer } from "../time/clock";
import { projectFilesOf } from "./project-files";
import { ContainerLog } from "./container-log";
import { ContainerNetwork } from "./container-network";
import type { ContainerSpec } from "./container-spec";
import type { DockerEngine } from "./engine";
import { daemonError } from "./errors";
import { ENTRY_SCRIPT, FirstProcess } from "./first-process";
import { Guest } from "./guest";
import { healthcheckOf, HealthMonitor } from "./health";
import type { Server, ServerLaunch } from "./images/image";

const STOP_GRACE_MS = 10_000;
/** The pause before a restart doubles from the first to the last, until a run has lasted. */
const BACK_OFF = { firstMs: 100, lastMs: 60_000, lastingMs: 10_000 };

export function signalNamed(text: string): Signal {
  const name = text.toUpperCase().replace(/^(SIG)?/, "SIG");
  const signal = SIGNAL_NAMES.find((one) => one === name || SIGNAL_EXIT_CODES[one] === 128 + Number(text));
  if (!signal) throw daemonError(`invalid signal: ${text}`);
  return signal;
}

export class Container {
  state: ContainerState = "created";
  exitCode = 0;
  restarts = 0;
  /** How many times its command has ended. */
  exits = 0;
  startedAtMs: number | undefined;
  finishedAtMs: number | undefined;
  health: HealthMonitor | undefined;
  /** The simulated program that runs in it, if any. */
  server: Server | undefined;
  readonly createdAtMs: number;
  readonly clock: Clock;
  readonly placement: Placement;
  readonly log = new ContainerLog(() => this.clock.now());
  readonly network: ContainerNetwork;
  readonly guest: Guest;
  /** Terminals that get its output as it comes. */
  readonly attached = new Set<Stdio>();
  private job: Job | undefined;
  /** What was asked of it, which outranks its restart policy. */
  private wish: "run" | "stop" | "restart" = "run";
  /** The end of the grace period, or of the pause before a restart. */
  private timer: Timer | undefined;
  private backOffMs = 0;

  constructor(
    readonly engine: DockerEngine,
    readonly id: string,
    readonly spec: ContainerSpec,
  ) {
    this.clock = engine.kernel.clock;
    this.createdAtMs = this.clock.now();
    this.placement = { container: spec.name, ...(spec.compose && { service: spec.compose.service }) };
    this.network = new ContainerNetwork(this);
    this.guest = new Guest(engine, spec.image, this.network.stack, (text) => this.notice(text), {
      placement: this.placement,
      projectFileAt: projectFilesOf(spec),
    });
  }

  get name(): string {
    return this.spec.name;
  }

  get shortId(): string {
    return this.id.slice(0, 12);
  }

  /** Running or paused. */
  get isUp(): boolean {
    return this.job !== undefined;
  }

  get env(): Record<string, string> {
    const { image, env, tty } = this.spec;
    return {
      HOSTNAME: this.network.stack.hostname,
      HOME: "/root",
      ...(tty && { TERM: "xterm" }),
      ...image.config.env,
      ...env,
    };
  }

  get workdir(): string {
    return this.spec.workdir ?? this.spec.image.config.workdir;
  }

  /** An entry point of the container's own also drops the image's command. */
  get commandLine(): string[] {
    const { entrypoint, command, image } = this.spec;
    return [
      ...(entrypoint ?? image.config.entrypoint),
      ...(command ?? (entrypoint?.length ? [] : image.config.command)),
    ];
  }

  get status(): ContainerStatus {
    const { spec, state, restarts, exitCode, server } = this;
    return {
      ...this.placement,
      image: spec.image.name,
      state,
      ...(this.isUp && this.health && { health: this.health.status }),
      booting: server?.booting ?? false,
      restarts,
      exitCode,
      ports: this.network.published.map(({ host, container }) => `${host}:${container}`),
      builtIn: spec.builtIn ?? false,
      ...server?.status,
    };
  }

  announce(): void {
    this.engine.announce(this);
  }

  /** Throws if it cannot have its ports. With `stdin`, it reads from there and not from an input of its own. */
  start(stdin?: Stdio["stdin"]): void {
    if (this.isUp) return;
    if (this.commandLine.length === 0) throw daemonError("no command specified");
    this.network.plugIn();
    this.timer?.cancel();
    Object.assign(this, {
      state: "running",
      wish: "run",
      exitCode: 0,
      startedAtMs: this.clock.now(),
      timer: undefined,
    });
    const check = healthcheckOf(this);
    this.health = check && new HealthMonitor(this, check);
    const { notice } = this.spec.image.base;
    if (notice) this.guest.notify(notice);
    const job = (this.job = this.launch({
      stdin:
        stdin ??
        (this.spec.openStdin || this.spec.tty ? Object.assign(new Pipe(), { tty: this.spec.tty ?? false }) : NO_INPUT),
      stdout: this.output("stdout"),
      stderr: this.output("stderr"),
    }));
    void job.done.then((exitCode) => this.job === job && this.finish(exitCode));
    this.announce();
  }

  /** Sends its stop signal, and SIGKILL after the grace period. */
  stop(graceMs = this.spec.stopGraceMs ?? STOP_GRACE_MS): Promise<void> {
    return this.end(signalNamed(this.spec.stopSignal ?? this.spec.image.config.stopSignal ?? "TERM"), graceMs);
  }

  /** As on Docker, its restart policy does not bring it back. */
  kill(): Promise<void> {
    return this.end("SIGKILL", 0);
  }

  async restart(graceMs?: number): Promise<void> {
    if (!this.isUp) return this.start();
    const stopped = this.stop(graceMs);
    this.wish = "restart";
    await stopped;
  }

  /** Ends its command as a fault does, so that its restart policy applies. */
  signal(signal: Signal): void {
    this.job?.signal(signal);
  }

  /** For a container whose server stops in no time, and whose ports are wanted now. */
  stopAtOnce(): void {
    void this.stop();
    if (this.isUp) this.finish(0);
  }

  setPaused(paused: boolean): void {
    if (!this.isUp) return;
    this.state = paused ? "paused" : "running";
    for (const each of [...this.guest.processes, this.server]) each?.setPaused(paused);
    this.announce();
  }

  exec(words: string[], stdio: Stdio, { cwd = this.workdir, env = {} } = {}): Job {
    return this.guest.start(words, { cwd, env: { ...this.env, ...env }, stdio });
  }

  /** Starts one of its image's servers. */
  serve(name: string, launch: Omit<ServerLaunch, "container">): Server {
    const server = this.spec.image.base.kind.servers![name]!({ ...launch, container: this });
    this.server ??= server;
    void server.done.then(() => {
      if (this.server === server) this.server = undefined;
      this.announce();
    });
    if (this.isUp) this.announce();
    return server;
  }

  private launch(stdio: Stdio): Job {
    const { env, workdir: cwd, guest, commandLine } = this;
    const { kind } = this.spec.image.base;
    guest.host.files.apply({ op: "mkdir", path: cwd });
    const isImagesOwn = commandLine[0] === ENTRY_SCRIPT && !guest.host.files.isFile(`/usr/local/bin/${ENTRY_SCRIPT}`);
    const objection = isImagesOwn && kind.objection?.(env);
    if (objection) {
      writeText(stdio.stderr, objection);
      return { done: Promise.resolve(1), signal() {} };
    }
    const words = commandLine.slice(Number(isImagesOwn));
    const [name = "", ...args] = words;
    if (Object.hasOwn(kind.servers ?? {}, name)) return this.serve(name, { args, env, stdio });
    return new FirstProcess(guest, words, { cwd, env, stdio, commands: this.engine.commands }, this.spec.init ?? false);
  }

  private output(stream: "stdout" | "stderr"): Sink {
    const tty = this.spec.tty ?? false;
    const log = this.log.sink(tty ? "stdout" : stream, tty);
    return {
      tty,
      write: (data) => {
        log.write(data);
        for (const stdio of this.attached) stdio[stream].write(data);
      },
    };
  }

  private notice(text: string): void {
    this.log.add("notice", text);
  }

  private end(signal: Signal, graceMs: number): Promise<void> {
    const { job, exits } = this;
    this.wish = "stop";
    this.timer?.cancel();
    if (!job) {
      if (this.state === "restarting") this.rest();
      return Promise.resolve();
    }
    this.timer = this.clock.setTimer(graceMs, () => job.signal("SIGKILL"));
    if (signal !== "SIGKILL") this.setPaused(false);
    job.signal(signal);
    return this.engine.until(() => this.exits > exits);
  }

  private finish(exitCode: number): void {
    const nowMs = this.clock.now();
    Object.assign(this, { job: undefined, exitCode, finishedAtMs: nowMs, exits: this.exits + 1 });
    this.timer?.cancel();
    this.health?.stop();
    this.guest.killAll();
    this.server = undefined;
    this.log.flush();
    this.network.unplug();
    if (this.wish !== "restart" && !this.isDueForRestart) return this.rest();
    this.state = "restarting";
    if (this.wish === "restart") return this.comeBack();
    const hasLasted = nowMs - this.startedAtMs! >= BACK_OFF.lastingMs;
    this.backOffMs = Math.min(BACK_OFF.lastMs, hasLasted ? BACK_OFF.firstMs : this.backOffMs * 2 || BACK_OFF.firstMs);
    this.restarts++;
    this.timer = this.clock.setTimer(this.backOffMs, () => this.comeBack());
    this.announce();
  }

  private get isDueForRestart(): boolean {
    const { when = "no", mostRestarts = Infinity } = this.spec.restart ?? {};
    if (this.wish !== "run" || when === "no") return false;
    return when !== "on-failure" || (this.exitCode !== 0 && this.restarts < mostRestarts);
  }

  private comeBack(): void {
    try {
      this.announce();
      this.start();
    } catch (error) {
      this.notice((error as Error).message);
      this.rest();
    }
  }

  private rest(): void {
    this.state = "exited";
    this.announce();
    if (this.spec.removeWhenStopped) this.engine.forget(this);
  }
}
