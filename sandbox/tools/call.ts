import { resolve } from "pathe";
import type { DockerEngine } from "../containers/engine";
import type { FileSystem } from "../kernel/file-system";
import type { Kernel } from "../kernel/kernel";
import type { ShellStdio } from "../shell/input";
import type { Interpreter } from "../shell/interpreter";
import type { Scope } from "../shell/scope";
import type { Task } from "../shell/task";
import { writeText } from "../kernel/streams";
import { Options } from "./options";
import { asPlainText, concatBytes, decodeText, encodeText } from "../bytes/text";
import { ToolError } from "../shell/tool-error";

const LINE_FEED = 10;

/** Gives the exit status; nothing means 0. It may throw a `ToolError`. */
export type Tool = (call: Call) => number | void | Promise<number | void>;
export type Tools = Record<string, Tool>;

/** What commands act on. */
export interface Computer extends Kernel {
  readonly docker: DockerEngine;
}

class UnreadableFile extends ToolError {}

/** One run of a tool. Where a method takes a file's name, `-` is standard input. */
export class Call {
  readonly files: FileSystem;
  readonly scope: Scope;
  readonly stdio: ShellStdio;
  readonly task: Task;

  constructor(
    readonly machine: Computer,
    readonly shell: Interpreter,
    readonly name: string,
    readonly args: string[],
  ) {
    ({ scope: this.scope, stdio: this.stdio, task: this.task } = shell.context);
    this.files = shell.context.host.files;
  }

  get cwd(): string {
    return this.scope.cwd;
  }

  get env(): Record<string, string> {
    return this.scope.environment();
  }

  /** The same run, for a subcommand such as `docker ps`. */
  as(name: string, args: string[]): Call {
    return new Call(this.machine, this.shell, name, args);
  }

  /** The same run, inside a subshell. */
  in(shell: Interpreter): Call {
    return new Call(this.machine, shell, this.name, this.args);
  }

  options(spec: string, settings?: { stopAtOperand: boolean }): Options {
    return new Options(this.name, this.args, spec, settings);
  }

  path(name: string): string {
    return resolve(this.cwd, name);
  }

  print(output: string | Uint8Array): void {
    this.task.throwIfStopped();
    const data = typeof output === "string" ? encodeText(output) : output;
    this.task.countOutput(data);
    if (data.length > 0) this.stdio.stdout.write(data);
  }

  /** One line on standard error. */
  warn(message: string): void {
    writeText(this.stdio.stderr, `${message}\n`);
  }

  /** A script or a settings file, the same whether Windows or Unix saved it. Undefined if it is missing. */
  readText(name: string): string | undefined {
    const bytes = this.files.read(this.path(name));
    return bytes && this.textOf(bytes, name);
  }

  textOf(bytes: Uint8Array, name: string): string {
    const text = asPlainText(bytes);
    if (text !== undefined) return text;
    throw new ToolError(`${this.name}: ${name} is not UTF-8 text. Save it as UTF-8, not as UTF-16 or ANSI.`);
  }

  async *chunks(name: string): AsyncGenerator<Uint8Array> {
    if (name === "-" || name === "/dev/stdin") {
      const { stdin } = this.stdio;
      for (let chunk = await stdin.next(this.task); chunk; chunk = await stdin.next(this.task)) yield chunk;
    } else if (name !== "/dev/null") {
      const bytes = this.files.read(this.path(name));
      const problem = this.files.isFolder(this.path(name)) ? "Is a directory" : "No such file or directory";
      if (!bytes) throw new UnreadableFile(`${this.name}: ${name}: ${problem}`);
      yield bytes.slice();
    }
  }

  async bytes(name: string): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    for await (const chunk of this.chunks(name)) chunks.push(chunk);
    return concatBytes(chunks);
  }

  /** Each line keeps its line feed. What the caller leaves of standard input is there for the next command. */
  async *lines(name: string): AsyncGenerator<string> {
    const started: Uint8Array[] = [];
    let rest: Uint8Array = new Uint8Array();
    try {
      for await (rest of this.chunks(name)) {
        for (let end = rest.indexOf(LINE_FEED) + 1; end > 0; end = rest.indexOf(LINE_FEED) + 1) {
          const line = rest.subarray(0, end);
          rest = rest.subarray(end);
          yield decodeText(started.length > 0 ? concatBytes([...started.splice(0), line]) : line);
        }
        if (rest.length > 0) started.push(rest);
        rest = new Uint8Array();
      }
      if (started.length > 0) yield decodeText(concatBytes(started));
    } finally {
      if (name === "-") this.stdio.stdin.unread(rest);
    }
  }

  /** Goes on after a file that cannot be read, and then gives the status 1. */
  async forEachInput(names: string[], action: (name: string) => Promise<void>): Promise<number> {
    let status = 0;
    for (const name of names) {
      try {
        await action(name);
      } catch (error) {
        if (!(error instanceof UnreadableFile)) throw error;
        this.warn(error.message);
        status = 1;
      }
    }
    return status;
  }
}
