import type { LogEvent } from "../events/log-event";
import type { AnyLanguage } from "../languages/native";
import { toMilliseconds } from "./duration";
import { PATIENCE } from "./expectations";
import { runLine } from "./lab-shell";
import { RunningProgram } from "./running-program";
import type { Scene } from "./scene";

export interface LaunchOptions {
  env?: Record<string, string>;
  /** Without this, a crash or an exit code other than 0 fails the check. */
  mayFail?: boolean;
  /** False lets a shell line go on, and end, while a RabbitMQ container is still booting. */
  waitForBoot?: boolean;
}

const START_UP_MS = 10_000;
const SIGNS_OF_WORK = new Set<LogEvent["type"]>([
  "consumer.added",
  "get.empty",
  "message.delivered",
  "message.published",
]);

/** Starts the student's programs. A program is named by role: `worker` is `worker.py`, `worker.js` or `worker.ts`. */
export class Launcher {
  /** @internal */
  constructor(
    protected readonly scene: Scene,
    readonly language: AnyLanguage,
    private readonly options: LaunchOptions = {},
  ) {}

  /** The same, with other options: `lab.with({ env: { LEVEL: "debug" } }).start("worker")`. */
  with(options: LaunchOptions): Launcher {
    return new Launcher(this.scene, this.language, { ...this.options, ...options });
  }

  /** Starts a program, and lets no time pass. */
  spawn(program: string, ...args: string[]): RunningProgram {
    const found = this.scene.findProgram(program, this.language);
    let pid: number | undefined;
    const running = new RunningProgram(this.scene, found.file, (stdio) => {
      const process = found.start(args, this.options.env ?? {}, stdio);
      pid = process.pid;
      return process;
    });
    running.mayFail = this.options.mayFail ?? false;
    this.scene.programOfPid.set(pid, running);
    return running;
  }

  /** Starts a program, and waits up to ten seconds for it to consume, fetch or publish. */
  async start(program: string, ...args: string[]): Promise<RunningProgram> {
    const { machine, traffic } = this.scene;
    const running = this.spawn(program, ...args);
    let atWork = false;
    const unsubscribe = machine.subscribe((event) => {
      atWork ||= SIGNS_OF_WORK.has(event.type) && traffic.programOf(event) === running;
    });
    await this.scene.runUntil(() => atWork || !running.running, START_UP_MS);
    unsubscribe();
    await this.scene.settle();
    return running;
  }

  /** Runs a program to its end. One that has not ended after 30 seconds is left running: see `toExit`. */
  async run(program: string, ...args: string[]): Promise<RunningProgram> {
    const running = this.spawn(program, ...args);
    await this.scene.runUntil(() => !running.running, toMilliseconds(PATIENCE));
    return running;
  }

  /** Runs a shell line, such as `curl` or `docker compose up -d`, in the same way. Its exit code is the check's to judge. */
  async shell(command: string): Promise<RunningProgram> {
    return runLine(this.scene, command, this.options.waitForBoot ?? true);
  }
}
