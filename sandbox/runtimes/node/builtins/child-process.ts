// `spawn` and `fork`. child-exec.ts builds the rest of `child_process` on them.

import { resolve } from "pathe";
import type { Signal } from "../../../events/values";
import type { ChildStream } from "../../../kernel/protocol";
import { abortError, codedError, invalidArgument } from "../errors";
import type { ChildInput } from "../program";
import { running } from "../running";
import { IPC_VARIABLE, openChannel, socketNumbered } from "./child-channel";
import { EventEmitter } from "./events";
import { errnoOf } from "./fs-errors";
import { nameOf } from "./fs-paths";
import type { Socket } from "./net";
import { signalNamed } from "./process";
import { timers } from "./timers";

type StdioChoice = string | number | null | undefined | (NodeJS.ReadWriteStream & { fd?: number });

export interface SpawnOptions {
  cwd?: string | URL;
  env?: Record<string, string | number | undefined>;
  stdio?: string | StdioChoice[];
  shell?: boolean | string;
  detached?: boolean;
  timeout?: number;
  killSignal?: string | number;
  signal?: AbortSignal;
  serialization?: string;
}

export class ChildProcess extends EventEmitter {
  pid: number | undefined;
  exitCode: number | null = null;
  signalCode: Signal | null = null;
  killed = false;
  connected = false;
  readonly stdio: (Socket | null)[] = [null, null, null];
  readonly spawnfile: string;
  #running = true;
  /** The exit, and each stream that must end before `close`. */
  #awaited = 1;

  constructor(
    readonly spawnargs: string[],
    options: SpawnOptions,
  ) {
    super();
    const program = running();
    const choices = Array.isArray(options.stdio) ? options.stdio : [options.stdio, options.stdio, options.stdio];
    const hasChannel = choices.includes("ipc");
    if (options.serialization === "advanced" || choices.slice(3).some((choice) => choice && choice !== "ipc")) {
      throw program.unsupported("A child process with more pipes than three, or with advanced serialization");
    }
    const [stdin, stdout, stderr] = [0, 1, 2].map((fd) => this.#connect(fd, choices[fd])) as [
      ChildStream,
      ChildStream,
      ChildStream,
    ];
    const channels = hasChannel ? [program.sockets.open(() => {})] : [];
    for (const id of channels) openChannel(this, id);

    const variables = Object.entries({
      ...(options.env ?? program.process.env),
      [IPC_VARIABLE]: hasChannel ? 3 : undefined,
    });
    const env = Object.fromEntries(
      variables.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
    );
    const cwd = resolve(program.cwd, nameOf(options.cwd ?? "."));
    const pid = (this.pid = program.link.pids.nextChild());
    this.spawnfile = spawnargs[0]!;
    program.emit({
      type: "spawn",
      pid,
      command: spawnargs,
      env,
      cwd,
      stdin,
      stdout,
      stderr,
      channels,
      detached: Boolean(options.detached),
    });
    program.children.set(pid, (input) => this.#receive(input));
    this.ref();
    this.#limit(options);
  }

  get stdin(): Socket | null {
    return this.stdio[0]!;
  }

  get stdout(): Socket | null {
    return this.stdio[1]!;
  }

  get stderr(): Socket | null {
    return this.stdio[2]!;
  }

  kill(signal: string | number = "SIGTERM"): boolean {
    const name = signal === 0 ? undefined : signalNamed(signal);
    if (this.#running && name) running().emit({ type: "kill", pid: this.pid!, signal: name });
    this.killed ||= this.#running;
    return this.#running;
  }

  ref(): void {
    if (this.#running) running().loop.handles.add(this);
  }

  unref(): void {
    running().loop.handles.delete(this);
  }

  #connect(fd: number, choice: StdioChoice): ChildStream {
    const program = running();
    const given = typeof choice === "object" ? choice?.fd : choice;
    if (choice === "inherit" || given === fd) return "inherit";
    if (choice === "ignore" || choice === "ipc") return "null";
    const file = typeof given === "number" && program.openFiles.get(given);
    if (file) return file.shareWithChild();

    const id = program.sockets.open(() => {});
    const pipe = socketNumbered(id);
    const { process } = program;
    const other =
      typeof choice === "number"
        ? ([undefined, process.stdout, process.stderr][choice] as NodeJS.ReadWriteStream)
        : choice;
    if (typeof other !== "object" || other === null) this.stdio[fd] = pipe;
    else if (fd === 0) other.pipe(pipe);
    else pipe.pipe(other, { end: false });
    // Writing to a child that has gone is no error until somebody listens for one.
    if (fd === 0) pipe.unref().on("error", () => {});
    else {
      this.#awaited++;
      pipe.once("close", () => this.#closeOne());
    }
    return { pipe: id };
  }

  #limit({ timeout, killSignal, signal }: SpawnOptions): void {
    const timer = timeout ? timers.setTimeout(() => this.kill(killSignal), timeout).unref() : undefined;
    this.once("exit", () => timer?.close());
    const abort = (): void => {
      if (this.kill(killSignal)) this.emit("error", abortError(signal!));
    };
    if (signal?.aborted) running().loop.nextTick(abort);
    else signal?.addEventListener("abort", abort);
  }

  #receive(input: ChildInput): void {
    if (input.type === "spawned") return void this.emit("spawn");
    running().children.delete(input.pid);
    this.#running = false;
    this.unref();
    this.stdin?.destroy();
    // What nobody reads must still end.
    running().loop.nextTick(() => {
      for (const output of [this.stdout, this.stderr]) if (!output?.listenerCount("readable")) output?.resume();
      this.#closeOne();
    });
    if (input.type === "child-exit") {
      this.signalCode = input.signal ?? null;
      this.exitCode = input.signal ? null : input.code;
      return void this.emit("exit", this.exitCode, this.signalCode);
    }
    const [path, ...spawnargs] = this.spawnargs;
    this.pid = undefined;
    this.exitCode = errnoOf(input.code);
    const details = { errno: this.exitCode, code: input.code, syscall: `spawn ${path}`, path, spawnargs };
    this.emit("error", Object.assign(new Error(`spawn ${path} ${input.code}`), details));
  }

  #closeOne(): void {
    if (--this.#awaited === 0) this.emit("close", this.exitCode, this.signalCode);
  }
}

/** Takes `(file, args?, options?, callback?)`, with any of the last three left out. */
export function readArguments<Options>(file: unknown, rest: unknown[]): [string, string[], Options] {
  if (typeof file !== "string") throw invalidArgument('"file"', "of type string", file);
  if (file === "")
    throw codedError("ERR_INVALID_ARG_VALUE", "The argument 'file' cannot be empty. Received ''", {}, TypeError);
  const args = (rest.find((arg) => Array.isArray(arg)) ?? []) as unknown[];
  const options = rest.find((arg) => typeof arg === "object" && arg !== null && !Array.isArray(arg)) ?? {};
  return [file, args.map(String), options as Options];
}

export function spawn(given: unknown, ...rest: unknown[]): ChildProcess {
  const [file, args, options] = readArguments<SpawnOptions>(given, rest);
  const { shell } = options;
  const command = shell ? [shell === true ? "/bin/sh" : shell, "-c", [file, ...args].join(" ")] : [file, ...args];
  return new ChildProcess(command, options);
}

export function fork(module: unknown, ...rest: unknown[]): ChildProcess {
  type ForkOptions = SpawnOptions & { silent?: boolean; execPath?: string; execArgv?: string[] };
  const [file, args, options] = readArguments<ForkOptions>(nameOf(module), rest);
  const { process } = running();
  const inherited = process.execArgv.filter(
    (arg, index, all) => ![arg, all[index - 1]].some((option) => /^(-e|-p|--eval|--print)$/.test(option ?? "")),
  );
  const { silent, execPath = process.execPath, execArgv = inherited, stdio = silent ? "pipe" : "inherit" } = options;
  const choices = typeof stdio === "string" ? [stdio, stdio, stdio, "ipc"] : stdio;
  return new ChildProcess([execPath, ...execArgv, file, ...args], { ...options, stdio: choices });
}
