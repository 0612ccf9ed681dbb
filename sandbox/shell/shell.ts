import { dirname } from "pathe";
import type { Lineage } from "../kernel/children";
import type { Host } from "../kernel/host";
import type { Kernel } from "../kernel/kernel";
import { PROJECT_DIR } from "../kernel/protocol";
import type { Job, Stdio } from "../kernel/streams";
import type { Commands } from "./context";
import { Input } from "./input";
import { Interpreter } from "./interpreter";
import { Jobs } from "./jobs";
import { Scope } from "./scope";
import { Task } from "./task";

export const HOME_DIR = dirname(PROJECT_DIR);

const ENVIRONMENT = {
  HOME: HOME_DIR,
  USER: "student",
  HOSTNAME: "warren",
  SHELL: "/bin/bash",
  PATH: "/usr/local/bin:/usr/bin:/bin",
  LANG: "C.UTF-8",
};

export interface ShellOptions {
  host?: Host;
  cwd?: string;
  lineage?: Lineage;
  /** Beside the usual variables. */
  env?: Record<string, string>;
  /** Without the usual variables. */
  onlyEnv?: boolean;
  /** Somebody is typing, and is told of the jobs that `&` starts. */
  interactive?: boolean;
}

/** A bash-like shell. It keeps its folder, variables and background jobs from one line to the next. */
export class Shell {
  readonly host: Host;
  readonly scope: Scope;
  readonly history: string[] = [];
  private readonly lineage: Lineage | undefined;
  private readonly jobs = new Jobs();

  constructor(
    private readonly kernel: Kernel,
    private readonly commands: Commands,
    {
      host = kernel.host,
      cwd = PROJECT_DIR,
      env = {},
      onlyEnv = false,
      interactive = false,
      lineage,
    }: ShellOptions = {},
  ) {
    this.host = host;
    this.lineage = lineage;
    this.scope = new Scope(cwd, onlyEnv ? env : { ...ENVIRONMENT, ...env });
    this.scope.interactive = interactive;
  }

  get hasJobs(): boolean {
    return this.jobs.running.length > 0;
  }

  /** The job never rejects: what goes wrong is printed, and gives a status. SIGKILL ends background jobs too. */
  run(line: string, { stdin, stdout, stderr }: Stdio): Job {
    const { kernel, host, commands, scope, jobs, history, lineage } = this;
    const stdio = { stdin: new Input(stdin), stdout, stderr };
    const task = new Task(kernel);
    const root = new Interpreter({
      kernel,
      host,
      commands,
      lineage,
      jobs,
      history,
      scope,
      stdio,
      task,
      source: line,
      depth: 0,
      loops: 0,
      tested: false,
    });
    const job = root.start({ scope }, (shell) => shell.script(line.replaceAll("\r\n", "\n")));
    return {
      done: job.done.then((status) => (scope.status = status)),
      signal(signal, options) {
        job.signal(signal, options);
        if (signal === "SIGKILL") jobs.signalAll(signal);
      },
    };
  }

  close(): void {
    this.jobs.signalAll("SIGKILL");
  }
}
