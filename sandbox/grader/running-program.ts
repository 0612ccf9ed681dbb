import type { ProcessEnd } from "../events/log-event";
import { BatchTerminal } from "../kernel/batch-terminal";
import { Process } from "../kernel/process";
import { writeText, type Job, type Signal, type Stdio } from "../kernel/streams";
import type { Scene } from "./scene";
import { setWriteTrap, type WriteTrap } from "./write-trap";

/** A line matches if it holds the text, or all of the texts, or the pattern. */
export type LinePattern = string | string[] | RegExp;

export interface PrintedLine {
  text: string;
  /** The clock's time in milliseconds, when the last of it was printed. */
  at: number;
}

// oxlint-disable-next-line no-control-regex -- a colour code starts with the escape character
const COLOURS = /\u001b\[[\d;]*m/g;
const INTERRUPT_GRACE_MS = 5000;

/** A program or shell line that a check has started. It may since have ended. */
export class RunningProgram {
  /** Standard output and standard error alike, since loggers write to the latter. */
  readonly lines: PrintedLine[] = [];
  /** Whether it may crash or exit with an error. True once the check has interfered with it. */
  mayFail = false;
  /** How a program ended. Absent while it runs, and for a shell line. */
  end: ProcessEnd | undefined;
  private readonly terminal: BatchTerminal;
  private readonly unfinished = new Map<string, PrintedLine>();

  /** @internal */
  constructor(
    private readonly scene: Scene,
    /** Its file, or the shell line. */
    readonly name: string,
    start: (stdio: Stdio) => Job,
  ) {
    this.terminal = new BatchTerminal(name, start, (stream, text) => this.record(stream, text));
  }

  get stdout(): string {
    return this.terminal.stdout.text;
  }

  /** Null while it runs. */
  get exitCode(): number | null {
    return this.end?.exitCode ?? this.terminal.exitCode;
  }

  get running(): boolean {
    return this.exitCode === null;
  }

  printed(pattern: LinePattern): PrintedLine[] {
    if (pattern instanceof RegExp) return this.lines.filter(({ text }) => text.search(pattern) >= 0);
    const parts = [pattern].flat();
    return this.lines.filter(({ text }) => parts.every((part) => text.includes(part)));
  }

  /** Types a line and Enter. */
  async type(line: string): Promise<void> {
    writeText(this.terminal.stdin, `${line}\n`);
    await this.scene.settle();
  }

  /** Ctrl+D. */
  async endInput(): Promise<void> {
    this.terminal.stdin.end();
    await this.scene.settle();
  }

  /** Ends it at once, as a crash or a power cut does. */
  async kill(): Promise<void> {
    await this.signal("SIGKILL");
  }

  /** Kills it just before, during or just after the first write to a file that `matches`, if one comes. Lets no time pass. */
  killAtWrite(when: WriteTrap["when"], matches: WriteTrap["matches"]): void {
    this.scene.requireSandbox("to kill a program in the middle of a write");
    const { job } = this.terminal;
    if (!(job instanceof Process)) throw new Error("`killAtWrite` needs a program, not a shell line.");
    const trap: WriteTrap = { when, matches: (write) => this.scene.guard(() => matches(write)) };
    setWriteTrap(job, trap, () => {
      this.mayFail = true;
      job.signal("SIGKILL");
    });
  }

  /** Ctrl+C. Waits up to five seconds for it to end. */
  async interrupt(): Promise<void> {
    await this.signal("SIGINT");
  }

  private async signal(signal: Signal): Promise<void> {
    this.mayFail = true;
    this.terminal.job.signal(signal);
    await this.scene.runUntil(() => !this.running, INTERRUPT_GRACE_MS);
  }

  private record(stream: string, text: string): void {
    const at = this.scene.clock.now();
    for (const piece of text.replaceAll(COLOURS, "").match(/[^\n]*\n|[^\n]+/g) ?? []) {
      const line = this.unfinished.get(stream) ?? { text: "", at };
      if (!this.unfinished.has(stream)) this.lines.push(line);
      Object.assign(line, { text: line.text + piece.replace(/\r?\n$/, ""), at });
      if (piece.endsWith("\n")) this.unfinished.delete(stream);
      else this.unfinished.set(stream, line);
    }
  }
}
