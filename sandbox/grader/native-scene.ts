// A check of real programs. While one runs, the clock follows real time. While none does, it jumps as it always has.

import { toBase64 } from "../bytes/base64";
import { encodeText } from "../bytes/text";
import { NativeProcesses } from "../kernel/native-process";
import type { NativeCommand, NativeComputer } from "../kernel/native-protocol";
import type { Program } from "../lesson/compiled";
import type { SimulationOptions } from "../machine/simulation";
import { CheckFailure, NotGradable, type Complaint } from "./failure";
import { Scene, type Startable } from "./scene";

/** The broker's timers are looked at this often. Each still fires at its own time on the clock. */
const TICK_MS = 50;
const SETTLE = { silentMs: 150, longestMs: 2000 };
/** A wait that may last longer than this is given up once nothing has happened for `quietMs`. */
const LONG_WAIT_MS = 90_000;
const LONGEST_CHECK_MINUTES = 10;
const MOST_EVENTS = 500_000;

export interface NativeSetting {
  computer: NativeComputer;
  /** How to start a program, or why it cannot be. */
  commandOf(program: string): NativeCommand | { complaint: Complaint } | { lacks: string };
  /** What a long quiet time beside a running program is cut to. */
  quietMs: number;
}

export class NativeScene extends Scene {
  /** Whether any wait was shorter than in the sandbox. */
  cutAWait = false;
  /** Whether the check's own wait was, after which a failure proves nothing. */
  gaveUpEarly = false;
  /** How late this computer ever was in waking the check. */
  worstLagMs = 0;
  protected override readonly place = "this computer";
  private readonly processes: NativeProcesses;
  private readonly beganAt: number;
  /** The real time up to which the clock has been moved. */
  private followedTo = 0;
  private lastHeardAt = 0;

  constructor(
    private readonly options: SimulationOptions,
    programs: Program[],
    private readonly setting: NativeSetting,
  ) {
    super(options, programs);
    this.processes = new NativeProcesses(this.machine, setting.computer);
    this.beganAt = setting.computer.now();
  }

  override begin(): void {
    const { broker } = this.options;
    const nodes = typeof broker === "object" ? broker.nodes : Number(broker === "running");
    if (nodes !== 1) this.requireSandbox("the sandbox's containers");
  }

  override requireSandbox(feature: string): never {
    throw new NotGradable(`This check needs ${feature}, so it cannot be judged with a toolchain of your own.`);
  }

  override writeFile(name: string, text: string | null): void {
    super.writeFile(name, text);
    this.setting.computer.send({ type: "file", path: name, data: text === null ? null : toBase64(encodeText(text)) });
  }

  override findProgram(program: string): Startable {
    const found = this.setting.commandOf(program);
    if ("lacks" in found) throw this.lacking(program, found.lacks);
    if ("complaint" in found) {
      this.requireProgram(program);
      throw new CheckFailure(found.complaint);
    }
    return {
      file: found.file,
      start: (args, env, stdio) => {
        if (this.processes.count === 0) this.followedTo = this.setting.computer.now();
        return this.processes.spawn({ ...found, env: { ...found.env, ...env } }, args, stdio);
      },
    };
  }

  /** Nothing tells when a real program waits, so a short silence stands for that. */
  override async settle(): Promise<void> {
    if (this.processes.count === 0) return super.settle();
    const began = this.clock.now();
    const silentMs = (): number => this.clock.now() - Math.max(began, this.lastHeardAt);
    await this.runUntil(() => this.processes.starting === 0 && silentMs() >= SETTLE.silentMs, SETTLE.longestMs);
  }

  override async passQuietTime(): Promise<void> {
    if (this.processes.count > 0) await this.runUntil(() => this.processes.count === 0, this.setting.quietMs);
    if (this.processes.count > 0) this.cutAWait = true;
    else await super.passQuietTime();
  }

  protected override async passTime(condition: () => boolean, withinMs: number): Promise<boolean> {
    const { clock, processes } = this;
    let leftMs = withinMs;
    let stillMs = 0;
    while (processes.count > 0) {
      await this.host.nextTask();
      if (condition()) return true;
      if (leftMs <= 0) return false;
      if (withinMs > LONG_WAIT_MS && stillMs >= this.setting.quietMs) {
        this.cutAWait = this.gaveUpEarly = true;
        return false;
      }
      const [before, events, isStarting] = [clock.now(), this.log.length, processes.starting > 0];
      await this.followRealTime(Math.min(leftMs, TICK_MS));
      stillMs = isStarting || this.log.length > events ? 0 : stillMs + clock.now() - before;
      // A slow start uses up nobody's patience.
      if (!isStarting) leftMs -= clock.now() - before;
    }
    return super.passTime(condition, Math.max(0, leftMs));
  }

  private async followRealTime(withinMs: number): Promise<void> {
    const { computer } = this.setting;
    const { clock, processes } = this;
    computer.onStarting(processes.starting);
    const due = computer.now() + withinMs;
    const messages = await computer.receive(withinMs);
    const now = computer.now();
    this.worstLagMs = Math.max(this.worstLagMs, now - due);
    clock.advance(now - this.followedTo);
    this.followedTo = now;
    if (messages.length > 0) this.lastHeardAt = clock.now();
    for (const message of messages) processes.apply(message);
    processes.exceed(
      this.log.length > MOST_EVENTS ? "it kept the broker busy without end. Is a loop endless?" : undefined,
    );
    computer.onStarting(processes.starting);
    if (now - this.beganAt > LONGEST_CHECK_MINUTES * 60_000) {
      this.requireSandbox(`more than ${LONGEST_CHECK_MINUTES} minutes of real time`);
    }
  }
}
