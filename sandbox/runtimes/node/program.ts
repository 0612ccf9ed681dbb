import { inspect } from "node-inspect-extracted";
import type { ProgramError } from "../../events/log-event";
import type { Signal } from "../../events/values";
import type { Effect, Input, Launch } from "../../kernel/protocol";
import { isFatal, SIGNALS } from "../../kernel/signals";
import { Random } from "../../time/random";
import type { OpenFile } from "../files/open-file";
import type { ProgramFiles } from "../files/program-files";
import type { ProcessLink } from "../process-link";
import { createConsole } from "./builtins/console";
import { packageInode } from "./builtins/fs-packages";
import { Process } from "./builtins/process";
import { StandardInput } from "./builtins/stdio";
import type { Timeout } from "./builtins/timers";
import { crashReport, describeError } from "./crash-report";
import { codedError, ProgramEnded } from "./errors";
import { EventLoop, type LoopOwner } from "./event-loop";
import { FileSharing } from "./file-sharing";
import { FrameTracker } from "./frame-tracker";
import { MissingPackages } from "./modules/missing-packages";
import { Modules } from "./modules/modules";
import { Sockets } from "./sockets";
import { callingLine } from "./stack";
import { start } from "./start";

export type ChildInput = Extract<Input, { pid: number }>;

const EXIT_HANDLER_FAILED = 7;
const EXIT_UNSETTLED_AWAIT = 13;
const encoder = new TextEncoder();

/** One run of `node`: all of its state, and the ways in which it ends. */
export class Program implements LoopOwner {
  readonly launch: Launch;
  readonly loop: EventLoop;
  readonly process: Process;
  readonly console = createConsole();
  readonly sharing = new FileSharing(this);
  /** What hears of each running child, by its process id. */
  readonly children = new Map<number, (input: ChildInput) => void>();
  readonly openFiles = new Map<number, OpenFile>();
  /** Timers that the program has turned into numbers. */
  readonly timersById = new Map<number, Timeout>();
  readonly sockets = new Sockets(this);
  readonly frames = new FrameTracker(this);
  readonly modules: Modules;
  readonly missingPackages: MissingPackages;
  readonly stdin = new StandardInput(this);
  cwd: string;
  ended = false;

  private exiting = false;
  private mainIsPending = false;
  private chance: Random | undefined;

  constructor(readonly link: ProcessLink) {
    this.launch = link.launch;
    this.cwd = link.launch.cwd;
    this.loop = new EventLoop(link, this);
    this.process = new Process(this);
    this.modules = new Modules(this);
    link.files.layer = (path) => packageInode(this, path);
    this.missingPackages = new MissingPackages(link.launch.packages.map(({ name }) => name));
  }

  get files(): ProgramFiles {
    return this.link.files;
  }

  get random(): Random {
    return (this.chance ??= new Random(this.launch.seed));
  }

  async run(): Promise<void> {
    Object.assign(globalThis, { process: this.process, console: this.console });
    await start(this);
    do {
      await this.loop.run();
      if (this.process.listenerCount("beforeExit") === 0) break;
      await this.loop.dispatch(() => void this.process.emit("beforeExit", this.process.exitCode ?? 0));
    } while (!this.ended && this.loop.isAlive);

    if (this.mainIsPending && !this.ended && this.process.exitCode === undefined) {
      this.write("stderr", "Warning: Detected unsettled top-level await\n");
      this.process.exitCode = EXIT_UNSETTLED_AWAIT;
    }
    this.exit();
    // Promises that are already queued run now, unheard, and not during the next program.
    await this.loop.settle();
  }

  awaitMain(evaluation: Promise<unknown>): void {
    this.mainIsPending = true;
    void evaluation.catch((error: unknown) => this.onException(error)).then(() => (this.mainIsPending = false));
  }

  emit(effect: Effect): void {
    if (!this.ended) this.link.emit(effect);
  }

  write(stream: "stdout" | "stderr", data: string | Uint8Array): void {
    // This also breaks out of a `catch` block that caught the exit.
    if (this.ended) throw new ProgramEnded();
    if (typeof data === "string") this.missingPackages.notePrinted(data);
    this.emit({ type: "output", stream, data: typeof data === "string" ? encoder.encode(data) : new Uint8Array(data) });
  }

  /** Tells the grader that the program is not to blame, and gives the error to throw. */
  unsupported(feature: string, advice = "It works on your own computer."): Error {
    this.emit({ type: "unsupported", feature, source: callingLine() });
    return codedError("ERR_NOT_IN_SANDBOX", `${feature} is not available in this sandbox. ${advice}`);
  }

  onInput(input: Input): void {
    if ("pid" in input) this.children.get(input.pid)?.(input);
    else if (input.type === "stdin") this.stdin.receive(input.data);
    else if (input.type === "stdin-end") this.stdin.receive(null);
    else if (input.type === "signal") this.onSignal(input.signal, input.ifHandled);
    else if (input.type !== "pipe") this.sockets.receive(input);
  }

  onSignal(signal: Signal, ifHandled = false): void {
    const handled = signal !== "SIGKILL" && this.process.emit(signal, signal, SIGNALS[signal]);
    if (!handled && !ifHandled && isFatal(signal)) this.end(128 + SIGNALS[signal], undefined, signal);
  }

  onWoken(): Promise<void> | undefined {
    return this.sharing.beforeTurn();
  }

  /** Ends the program with an error that it cannot catch. */
  fail(error: Error): never {
    this.crash(error, 1);
    throw new ProgramEnded();
  }

  onKilled(): void {
    this.ended = true;
  }

  onRejection(reason: unknown, promise: Promise<unknown>): void {
    if (this.ended) return;
    try {
      if (this.process.emit("unhandledRejection", reason, promise)) return;
    } catch (error) {
      return this.onException(error);
    }
    const hasStack = typeof reason === "object" && reason !== null && "stack" in reason;
    this.onException(hasStack ? reason : unhandledRejection(reason), "unhandledRejection");
  }

  onException(error: unknown, origin = "uncaughtException"): void {
    if (this.ended) return;
    try {
      this.process.emit("uncaughtExceptionMonitor", error, origin);
      if (!this.process.emit("uncaughtException", error, origin)) this.crash(error, 1);
    } catch (handlerError) {
      this.crash(handlerError, EXIT_HANDLER_FAILED);
    }
  }

  /** Runs the `exit` listeners, and ends with `process.exitCode`. */
  exit(): void {
    try {
      this.announceExit();
    } catch (error) {
      this.crash(error, Number(this.process.exitCode) || 1);
    }
    this.end(Number(this.process.exitCode ?? 0));
  }

  end(code: number, error?: ProgramError, signal?: Signal): void {
    if (this.ended) return;
    // `main().catch(console.error)` gives up with exit code 0.
    const failed = code !== 0 || !this.sockets.wereUsed;
    for (const effect of [...this.frames.unsent(), ...this.missingPackages.toBlame(failed)]) this.emit(effect);
    this.ended = true;
    this.link.exit(code & 0xff, error, signal);
  }

  private announceExit(): void {
    if (this.exiting || this.ended) return;
    this.exiting = true;
    this.process.emit("exit", Number(this.process.exitCode ?? 0));
  }

  private crash(error: unknown, code: number): void {
    this.process.exitCode = code;
    try {
      this.announceExit();
    } catch {
      // The first error is the one to report.
    }
    if (this.ended) return;
    this.modules.explain(error);
    this.write(
      "stderr",
      crashReport(error, (path) => this.modules.readSource(path), this.launch.tty.stderr),
    );
    this.end(Number(this.process.exitCode), describeError(error));
  }
}

function unhandledRejection(reason: unknown): Error {
  const error = new Error(
    "This error originated either by throwing inside of an async function without a catch block, or by rejecting a " +
      "promise which was not handled with .catch(). The promise rejected with the reason " +
      `"${typeof reason === "string" ? reason : inspect(reason)}".`,
  );
  error.stack = `UnhandledPromiseRejection: ${error.message}`;
  return Object.assign(error, { code: "ERR_UNHANDLED_REJECTION" });
}
