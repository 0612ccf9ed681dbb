// The second kind of process: a real program, outside the sandbox. It takes no turns. Its connections lead into the
// machine's network, and its files are copied to and from the project folder.

import { fromBase64, toBase64 } from "../bytes/base64";
import { decodeText } from "../bytes/text";
import type { ProcessEnd } from "../events/log-event";
import { FileError } from "./files/errors";
import type { Kernel } from "./kernel";
import { LIMITS, mebibytes } from "./limits";
import type { FromAgent, NativeCommand, NativeComputer } from "./native-protocol";
import { writeProjectFiles } from "./project-files";
import type { Socket } from "./socket";
import { SIGNAL_EXIT_CODES, type Job, type Signal, type Stdio } from "./streams";

/** A program that has not connected by then is no longer thought to be on its way. */
const LONGEST_START_MS = 45_000;
const LAST_WORDS = 16_000;

export interface NativeProcess extends Job {
  pid: number;
}

interface Running {
  label: string;
  stdio: Stdio;
  startingUntil: number;
  lastWords: string;
  signal?: Signal;
  finish(exitCode: number): void;
}

export class NativeProcesses {
  private readonly running = new Map<number, Running>();
  private readonly sockets = new Map<number, { pid: number; socket: Socket }>();
  private readonly used = { output: 0, sent: 0 };
  private passedLimit: string | undefined;

  constructor(
    private readonly kernel: Kernel,
    private readonly computer: NativeComputer,
  ) {}

  get count(): number {
    return this.running.size;
  }

  get starting(): number {
    const now = this.kernel.clock.now();
    return [...this.running.values()].filter(({ startingUntil }) => startingUntil > now).length;
  }

  spawn({ file: label, command, env }: NativeCommand, args: string[], stdio: Stdio): NativeProcess {
    const { kernel, computer } = this;
    const [pid, at] = [kernel.pids.next(), kernel.clock.now()];
    const done = new Promise<number>((finish) =>
      this.running.set(pid, { label, stdio, finish, startingUntil: at + LONGEST_START_MS, lastWords: "" }),
    );
    kernel.emit({ type: "process.started", at, pid, label, runtime: "native", args: [label, ...args] });
    computer.send({ type: "start", pid, command, args, env });
    stdio.stdin.read((data) => computer.send({ type: "stdin", pid, data: data && toBase64(data) }));
    return { pid, done, signal: (signal) => this.signal(pid, signal) };
  }

  apply(message: FromAgent): void {
    if (message.type === "limit") this.exceed(message.reason);
    else if (message.type === "file") this.keepFile(message.path, message.data);
    else if (message.type === "data") this.forward(message.socket, fromBase64(message.data));
    else if (message.type === "close") this.close(message.socket);
    else if (message.type === "output") this.print(message.pid, message.stream, fromBase64(message.data));
    else if (message.type === "connect") this.connect(message);
    else this.exit(message.pid, message.code);
  }

  /** Ends every program, also any that starts later. */
  exceed(limit: string | undefined = this.passedLimit): void {
    if (limit === undefined) return;
    this.passedLimit = limit;
    for (const pid of this.running.keys()) {
      this.computer.send({ type: "signal", pid, signal: "SIGKILL" });
      this.end(pid, { exitCode: SIGNAL_EXIT_CODES.SIGKILL, signal: "SIGKILL", limit });
    }
  }

  private signal(pid: number, signal: Signal): void {
    const process = this.running.get(pid);
    if (!process) return;
    process.signal = signal;
    this.kernel.emit({ type: "process.signalled", at: this.kernel.clock.now(), pid, signal });
    this.computer.send({ type: "signal", pid, signal });
  }

  private print(pid: number, stream: "stdout" | "stderr", data: Uint8Array): void {
    const process = this.running.get(pid);
    if (!process) return;
    process.stdio[stream].write(data);
    process.lastWords = (process.lastWords + decodeText(data)).slice(-LAST_WORDS);
    if ((this.used.output += data.length) <= LIMITS.outputBytesPerMinute) return;
    this.exceed(`it printed more than ${mebibytes(LIMITS.outputBytesPerMinute)}. Is a loop endless?`);
  }

  private connect({ pid, socket: id, port }: Extract<FromAgent, { type: "connect" }>): void {
    const process = this.running.get(pid);
    const close = (reset: boolean): void => this.computer.send({ type: "close", socket: id, reset });
    if (!process || this.sockets.has(id)) return close(true);
    if (this.sockets.size >= LIMITS.socketsPerProcess) {
      return this.exceed(`it had more than ${LIMITS.socketsPerProcess} connections open`);
    }
    process.startingUntil = 0;
    const socket = this.kernel.host.network.connect("localhost", port, { pid, label: process.label });
    if (typeof socket === "string") return close(true);
    this.sockets.set(id, { pid, socket });
    socket.attach({
      data: (bytes) => {
        this.computer.send({ type: "data", socket: id, data: toBase64(bytes) });
        this.countSent(bytes.length);
        return true;
      },
      end: () => close(false),
      reset: () => close(true),
    });
  }

  private forward(id: number, data: Uint8Array): void {
    this.sockets.get(id)?.socket.write(data);
    this.countSent(data.length);
  }

  private countSent(bytes: number): void {
    if ((this.used.sent += bytes) > LIMITS.virtualSentBytes && !this.passedLimit) {
      this.exceed(`it sent or received more than ${mebibytes(LIMITS.virtualSentBytes)}. Is a loop endless?`);
    }
  }

  private close(id: number): void {
    const open = this.sockets.get(id);
    this.sockets.delete(id);
    open?.socket.close();
  }

  private keepFile(path: string, data: string | null): void {
    try {
      writeProjectFiles(this.kernel.host.files, { [path]: data === null ? null : { base64: data } });
    } catch (error) {
      // The real disk has its own limit. A file that the copy has no room for is one that checks do not see.
      if (!(error instanceof FileError)) throw error;
    }
  }

  private exit(pid: number, exitCode: number): void {
    const process = this.running.get(pid);
    if (!process) return;
    const { signal } = process;
    const { error, lacks } = exitCode === 0 || signal ? {} : this.computer.diagnose(process.lastWords);
    if (lacks) this.kernel.emit({ type: "process.unsupported", at: this.kernel.clock.now(), pid, feature: lacks });
    this.end(pid, { exitCode, error, signal: signal && SIGNAL_EXIT_CODES[signal] === exitCode ? signal : undefined });
  }

  private end(pid: number, end: ProcessEnd): void {
    const process = this.running.get(pid);
    this.running.delete(pid);
    for (const [id, open] of this.sockets) if (open.pid === pid) this.close(id);
    this.kernel.emit({ type: "process.ended", at: this.kernel.clock.now(), pid, ...end });
    process?.finish(end.exitCode);
  }
}
