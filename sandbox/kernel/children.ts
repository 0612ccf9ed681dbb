// The commands that one process has started. A pipe to a child is a socket in its parent, so both runtimes read, write
// and wait for it as they do for any other.

import type { Inode } from "./files/inode";
import type { ProcessFiles } from "./files/process-files";
import type { Kernel } from "./kernel";
import { LIMITS } from "./limits";
import { Socket } from "./socket";
import type { Process, ProcessSpec } from "./process";
import type { ProcessSockets } from "./process-sockets";
import type { ChildStream, Input, Spawn } from "./protocol";
import { SIGNAL_NAMES } from "./signals";
import { NO_INPUT, Pipe, SIGNAL_EXIT_CODES, type Job, type Signal, type Sink, type Source } from "./streams";

/** A command that has its process id before it runs. The first program that it starts takes the id, as after `exec`. */
export interface Lineage {
  readonly pid: number;
  readonly parentPid?: number;
  readonly channels?: Socket[];
  readonly inherit?: Uint8Array;
  /** Files that the parent has removed and keeps open, which no path would lead the child to. */
  readonly nameless?: Inode[];
  program?: Process;
}

/** Starts a program, a tool or a script, or says why it cannot. */
export type RunCommand = (
  command: string[],
  place: Pick<ProcessSpec, "host" | "env" | "cwd" | "stdio"> & { lineage: Lineage },
) => Job | "ENOENT" | "EACCES";

interface Parent {
  pid: number;
  spec: ProcessSpec;
  sockets: ProcessSockets;
  files: ProcessFiles;
  give(input: Input): void;
}

const NO_ADDRESS = { address: "", port: 0 };
const NOWHERE: Source & Sink = { ...NO_INPUT, write: () => {} };

export class Children {
  /** Those that a terminal's Ctrl+C reaches with their parent. */
  private readonly attached = new Set<Job>();
  private running = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly parent: Parent,
  ) {}

  start(spawn: Spawn): void {
    const { parent } = this;
    const { pid } = spawn;
    const ends: Socket[] = [];
    const stdout = this.stream(spawn.stdout, ends) ?? parent.spec.stdio.stdout;
    const stdio = {
      stdin: this.stream(spawn.stdin, ends) ?? parent.spec.stdio.stdin,
      stdout,
      stderr: spawn.stderr === "stdout" ? stdout : (this.stream(spawn.stderr, ends) ?? parent.spec.stdio.stderr),
    };
    const channels = (spawn.channels ?? []).map((id) => this.pipe(id));
    const lineage: Lineage = {
      pid,
      parentPid: parent.pid,
      channels,
      inherit: spawn.inherit,
      nameless: parent.files.namelessFiles(),
    };
    const closeEnds = (): void => {
      for (const end of [...ends, ...channels]) end.close();
      this.kernel.pipes.release(pid);
    };

    const job = this.run(spawn, { host: parent.spec.host, env: spawn.env, cwd: spawn.cwd, stdio, lineage });
    if (typeof job === "string") {
      parent.give({ type: "spawn-error", pid, code: job });
      return closeEnds();
    }
    this.running++;
    this.kernel.pids.add(parent.spec.host, lineage, job);
    if (!spawn.detached) this.attached.add(job);
    parent.give({ type: "spawned", pid });
    void job.done.then((code) => {
      this.running--;
      this.attached.delete(job);
      closeEnds();
      parent.give({ type: "child-exit", pid, code, signal: endingSignal(lineage, code) });
    });
  }

  signalAll(signal: Signal): void {
    for (const job of this.attached) job.signal(signal);
  }

  private run(spawn: Spawn, place: Parameters<RunCommand>[1]): Job | "ENOENT" | "EACCES" | "EAGAIN" {
    const { kernel } = this;
    if (this.running >= LIMITS.processes || kernel.pids.has(spawn.pid)) return "EAGAIN";
    if (spawn.inherit) return kernel.spawn({ ...this.parent.spec, ...place });
    return place.host.files.isFolder(place.cwd) ? kernel.runCommand(spawn.command, place) : "ENOENT";
  }

  /** Undefined stands for the parent's own stream. */
  private stream(stream: ChildStream, ends: Socket[]): (Source & Sink) | undefined {
    if (stream === "inherit") return undefined;
    if (stream === "null") return NOWHERE;
    if ("inode" in stream) return this.parent.files.streamOf(stream.inode, stream.position);
    const end = "pipe" in stream ? this.pipe(stream.pipe) : this.parent.sockets.handOver(stream.socket);
    if (!end) return NOWHERE;
    ends.push(end);
    return streamOver(end);
  }

  private pipe(id: number): Socket {
    const [parentEnd, childEnd] = Socket.pair(NO_ADDRESS, NO_ADDRESS);
    this.parent.sockets.adopt(id, parentEnd);
    return childEnd;
  }
}

function streamOver(socket: Socket): Source & Sink {
  const incoming = new Pipe();
  const end = (): void => incoming.end();
  socket.attach({ data: (bytes) => (incoming.write(bytes), true), end, reset: end });
  return { tty: false, read: (onData) => incoming.read(onData), write: (data) => void socket.write(data) };
}

/** A shell gives only a status, in which `exit(143)` and death by SIGTERM look alike. A program knows which it was. */
function endingSignal({ program }: Lineage, code: number): Signal | undefined {
  if (program?.exitCode === code) return program.killedBy;
  return SIGNAL_NAMES.find((signal) => SIGNAL_EXIT_CODES[signal] === code);
}
