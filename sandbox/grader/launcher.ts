import type { LogEvent } from "../events/log-event";
import { interpreterOf, programFileNames, type Language } from "../languages/languages";
import { readProjectFile } from "../kernel/project-files";
import { PROJECT_DIR } from "../kernel/protocol";
import { toMilliseconds } from "./duration";
import { PATIENCE } from "./expectations";
import { CheckFailure } from "./failure";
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
    readonly language: Language,
    private readonly options: LaunchOptions = {},
  ) {}

  /** The same, with other options: `lab.with({ env: { LEVEL: "debug" } }).start("worker")`. */
  with(options: LaunchOptions): Launcher {
    return new Launcher(this.scene, this.language, { ...this.options, ...options });
  }

  /** Starts a program, and lets no time pass. */
  spawn(program: string, ...args: string[]): RunningProgram {
    const { machine, programOfPid, programs } = this.scene;
    const names = programFileNames(program, this.language);
    const file = names.find((name) => readProjectFile(machine.files, name) !== null);
    if (!file) {
      if (!programs.some(({ name }) => name === program)) throw new Error(`The lesson has no program "${program}".`);
      throw new CheckFailure({ happened: `There is no file ${names[0]}.`, expected: "a program of just that name." });
    }
    const env = { HOME: "/home/student", PWD: PROJECT_DIR, ...this.options.env };
    let pid: number | undefined;
    const running = new RunningProgram(this.scene, file, (stdio) => {
      const process = machine.spawn({
        host: machine.host,
        runtime: interpreterOf(this.language),
        args: [file, ...args],
        env,
        cwd: PROJECT_DIR,
        stdio,
      });
      pid = process.pid;
      return process;
    });
    running.mayFail = this.options.mayFail ?? false;
    programOfPid.set(pid, running);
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
