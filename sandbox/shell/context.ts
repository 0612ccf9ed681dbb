import type { Lineage } from "../kernel/children";
import type { Host } from "../kernel/host";
import type { Kernel } from "../kernel/kernel";
import type { ShellStdio } from "./input";
import type { Interpreter } from "./interpreter";
import type { Jobs } from "./jobs";
import type { Scope } from "./scope";
import type { Task } from "./task";

/** What a shell can run. */
export interface Commands {
  names(): string[];
  /** Gives the exit status. It may throw a `ToolError`. */
  run(shell: Interpreter, name: string, args: string[]): Promise<number>;
}

/** All that a command runs in. */
export interface Context {
  kernel: Kernel;
  host: Host;
  commands: Commands;
  /** The process id that the first program started here takes. */
  lineage?: Lineage;
  jobs: Jobs;
  history: string[];
  scope: Scope;
  stdio: ShellStdio;
  task: Task;
  /** The text being run, from which a background job takes its name. */
  source: string;
  /** Functions, scripts and substitutions around this command. */
  depth: number;
  loops: number;
  /** Something looks at this command's status, so `set -e` does not. */
  tested: boolean;
}
