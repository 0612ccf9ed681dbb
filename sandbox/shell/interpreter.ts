// Walks the syntax tree. An interpreter never changes: `with` makes one for a command that has other streams, its own
// copy of the variables, or a task of its own.

import type { AndOr, ParsedScript, Pipeline, PipelineNode, Statement } from "unbash";
import { FileError } from "../kernel/file-system";
import { NO_INPUT, TextCapture, writeText, type Job, type Sink } from "../kernel/streams";
import { ToolError } from "./tool-error";
import type { Context } from "./context";
import { evaluateTest, runArithmeticFor, runCase, runFor, runIf, runWhile } from "./control-flow";
import { Jump, ShellError, unsupported, UnsupportedError } from "./errors";
import { Expander } from "./expander";
import { Input } from "./input";
import { SHELL_LIMITS } from "./limits";
import { startPipeline } from "./pipeline";
import { redirect } from "./redirects";
import { ShellArray } from "./shell-array";
import { runSimpleCommand } from "./simple-command";
import { parseScript } from "./syntax";
import { runExitTrap, runPendingTraps, runTrap } from "./trap-actions";

/** Commands whose own failure `set -e` acts on. */
const CAN_FAIL = new Set(["Command", "Pipeline", "Subshell", "TestCommand", "ArithmeticCommand"]);

export class Interpreter {
  readonly expander: Expander;
  /** The status of the last `$(...)`, which a line of assignments takes as its own. */
  substitutionStatus = 0;

  constructor(readonly context: Context) {
    const { scope, kernel, host } = context;
    this.expander = new Expander({ scope, kernel, host, capture: (script) => this.capture(script) });
  }

  with(changes: Partial<Context>): Interpreter {
    return new Interpreter({ ...this.context, ...changes });
  }

  /** For anything that can call itself. */
  nested(changes: Partial<Context> = {}): Interpreter {
    const depth = this.context.depth + 1;
    if (depth > SHELL_LIMITS.depth) throw new ShellError(`commands are nested more than ${SHELL_LIMITS.depth} deep`);
    return this.with({ ...changes, depth });
  }

  /** Starts `work` in a copy of this shell. Its variables, its `exit` and its errors stay there. */
  start(changes: Partial<Context>, work: (shell: Interpreter) => Promise<number>): Job {
    const { scope = this.context.scope.fork() } = changes;
    return this.context.task.start(async (task) => {
      task.traps = scope.traps;
      scope.signal = task.signal;
      const shell = this.with({ loops: 0, ...changes, scope, task });
      const status = await shell.toTheEnd(() => {
        const { subshells } = SHELL_LIMITS;
        if (task.spent.tasks > subshells) throw new ShellError(`${subshells} subshells are running already`);
        return work(shell.nested());
      });
      return scope.traps.actions.has("EXIT") ? shell.toTheEnd(() => runExitTrap(shell, status)) : status;
    });
  }

  /** The status with which `work` leaves this shell, by whatever way. */
  async toTheEnd(work: () => Promise<number>): Promise<number> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Jump) return error.value;
      if (error instanceof UnsupportedError) this.reportLack(error.feature);
      // Nothing that a learner types may take the terminal down, not even text that overflows the parser's stack.
      complain(this.context.stdio.stderr, `bash: ${(error as Error).message}`);
      return error instanceof ShellError ? error.status : 1;
    }
  }

  /** Runs `work` in a copy of this shell, and waits for it. */
  subshell(changes: Partial<Context>, work: (shell: Interpreter) => Promise<number>): Promise<number> {
    return this.context.task.supervise(this.start(changes, work));
  }

  script(source: string, file?: string): Promise<number> {
    return this.nested({ source }).list(parseScript(source, file));
  }

  async list({ commands }: { commands: readonly Statement[] }): Promise<number> {
    // Only a lone command gives its process id to the program that it starts. Anything longer is a shell of its own.
    if (this.context.lineage && commands.length > 1) return this.with({ lineage: undefined }).list({ commands });
    let status = 0;
    for (const statement of commands) {
      status = statement.background ? this.background(statement) : await this.run(statement.command);
    }
    return status;
  }

  /** Runs a tool, a program or a script. */
  execute([name, ...args]: readonly string[]): Promise<number> {
    if (name === undefined) return Promise.resolve(0);
    return this.reportingFailure(() => this.context.commands.run(this, name, args));
  }

  async run(node: PipelineNode | AndOr): Promise<number> {
    const { scope, task, tested, lineage } = this.context;
    if (lineage && node.type !== "Command") return this.with({ lineage: undefined }).run(node);
    await task.pace();
    const status = await this.reportingFailure(() => this.dispatch(node));
    scope.status = status;
    if (CAN_FAIL.has(node.type) && node.type !== "Pipeline") scope.set("PIPESTATUS", ShellArray.of([String(status)]));
    if (scope.traps.pending.size > 0) await runPendingTraps(this);
    const counts = CAN_FAIL.has(node.type) && !(node.type === "Pipeline" && isNegated(node));
    if (status === 0 || !counts || tested) return status;
    await runTrap(this, "ERR");
    if (scope.options.errexit) throw new Jump("exit", status);
    return status;
  }

  /** A container's script that needs more than this shell has must not count against its author. */
  private reportLack(feature: string): void {
    const { kernel, host } = this.context;
    if (host === kernel.host) return;
    kernel.emit({
      type: "container.unsupported",
      at: kernel.clock.now(),
      feature: `bash's ${feature}`,
      ...host.placement,
    });
  }

  private async reportingFailure(work: () => Promise<number>): Promise<number> {
    try {
      return await work();
    } catch (error) {
      // The signal ended only this command, since the shell has a trap for it.
      const { task, scope } = this.context;
      if (error instanceof Jump && error.kind === "signal" && !task.isStopped && scope.traps.pending.size > 0)
        return error.value;
      if (error instanceof FileError) complain(this.context.stdio.stderr, `bash: ${error.message}`);
      else if (error instanceof ToolError) complain(this.context.stdio.stderr, error.message);
      else throw error;
      return error instanceof ToolError ? error.status : 1;
    }
  }

  private async dispatch(node: PipelineNode | AndOr): Promise<number> {
    const { stdio, host, scope } = this.context;
    switch (node.type) {
      case "Command":
        return runSimpleCommand(this, node);
      case "AndOr":
        return this.andOr(node);
      case "Pipeline":
        return this.pipeline(node);
      case "Redirected":
        return this.with({ stdio: await redirect(stdio, node.redirects, this.expander, host) }).run(node.command);
      case "BraceGroup":
        return this.list(node.body);
      case "Subshell":
        return this.subshell({}, (shell) => shell.list(node.body));
      case "If":
        return runIf(this, node);
      case "Case":
        return runCase(this, node);
      case "For":
        return runFor(this, node);
      case "ArithmeticFor":
        return runArithmeticFor(this, node);
      case "While":
        return runWhile(this, node);
      case "TestCommand":
        return Number(!(await evaluateTest(this, node.expression)));
      case "ArithmeticCommand":
        return Number((await this.expander.arithmetic.evaluate(node.expression)) === 0n);
      case "Function":
        scope.functions.set(node.name.value, node);
        return 0;
      case "Select":
      case "Coproc":
        throw unsupported(node.type.toLowerCase());
    }
  }

  private async andOr({ commands, operators }: AndOr): Promise<number> {
    const tested = this.with({ tested: true });
    let status = 0;
    for (const [index, command] of commands.entries()) {
      if (index > 0 && (operators[index - 1] === "&&") !== (status === 0)) continue;
      status = await (index < operators.length ? tested : this).run(command);
    }
    return status;
  }

  private async pipeline(node: Pipeline): Promise<number> {
    const { kernel, stdio, tested, task } = this.context;
    const startMs = kernel.clock.now();
    const shell = this.with({ tested: tested || isNegated(node) });
    const [only, second] = node.commands;
    const status = only && !second ? await shell.run(only) : await task.supervise(startPipeline(shell, node));
    if (node.prefixes.some((prefix) => prefix.type === "Time")) {
      const seconds = (kernel.clock.now() - startMs) / 1000;
      writeText(stdio.stderr, `\nreal\t${Math.floor(seconds / 60)}m${(seconds % 60).toFixed(3)}s\n`);
    }
    return isNegated(node) ? Number(status === 0) : status;
  }

  private background({ command }: Statement): number {
    const { kernel, host, jobs, scope, stdio, source } = this.context;
    const lineage = { pid: kernel.pids.next() };
    const job = jobs.add(source.slice(command.pos, command.end), scope, lineage.pid, () =>
      this.start({ lineage, stdio: { ...stdio, stdin: new Input(NO_INPUT) } }, (shell) => shell.run(command)),
    );
    kernel.pids.add(host, lineage, job);
    scope.lastBackgroundPid = job.pid;
    if (scope.interactive) writeText(stdio.stderr, `[${job.number}] ${job.pid}\n`);
    return (scope.status = 0);
  }

  private async capture(script: ParsedScript): Promise<string> {
    const { stdio, scope, task } = this.context;
    const stdout = new TextCapture();
    const job = this.start({ stdio: { ...stdio, stdout }, tested: true, lineage: undefined }, (shell) =>
      shell.list(script),
    );
    scope.status = this.substitutionStatus = await task.supervise(job);
    task.throwIfStopped();
    return stdout.text;
  }
}

function isNegated({ prefixes }: Pipeline): boolean {
  return prefixes.filter((prefix) => prefix.type === "Negation").length % 2 === 1;
}

function complain(stderr: Sink, message: string): void {
  try {
    writeText(stderr, `${message}\n`);
  } catch (error) {
    // Standard error may be a file on the very disk that is full.
    if (!(error instanceof FileError)) throw error;
  }
}
