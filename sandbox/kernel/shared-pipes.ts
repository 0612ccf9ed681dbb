// Pipes and semaphores that any number of related processes hold. Several may read one, so unlike a socket's bytes,
// a pipe's stay here until one of them asks.

import { LIMITS, mebibytes } from "./limits";

type End = "read" | "write";

/** A pipe comes to be when it is first held, and goes with its last holder. */
export type PipeEffect = { type: "pipe"; pipe: string } & (
  | { op: "hold" | "drop"; end: End; pid: number }
  | { op: "write"; data: Uint8Array }
  /** Raises a semaphore, whose units are read one at a time, as zeros. */
  | { op: "post"; count: number }
  /** Answered at once, with whatever there is. From then on the process hears when the pipe fills or empties. */
  | { op: "read"; bytes: number }
);

/** It has `data` if it answers a read. */
export interface PipeInput {
  type: "pipe";
  pipe: string;
  size: number;
  hasReader: boolean;
  hasWriter: boolean;
  data?: Uint8Array;
}

export interface PipeUser {
  pid: number;
  give(input: PipeInput): void;
  exceed(limit: string): void;
}

class SharedPipe {
  readonly holders: Record<End, Set<number>> = { read: new Set(), write: new Set() };
  readonly watchers = new Map<number, PipeUser>();
  readonly chunks: Uint8Array[] = [];
  size = 0;

  constructor(private readonly name: string) {}

  get isReadable(): boolean {
    return this.size > 0 || this.holders.write.size === 0;
  }

  get status(): PipeInput {
    const { read, write } = this.holders;
    return { type: "pipe", pipe: this.name, size: this.size, hasReader: read.size > 0, hasWriter: write.size > 0 };
  }

  take(bytes: number): Uint8Array {
    const wanted = Math.min(bytes, this.size, this.chunks.length > 0 ? this.size : 1);
    const taken = new Uint8Array(wanted);
    for (let filled = 0; filled < wanted && this.chunks.length > 0;) {
      const part = this.chunks[0]!.subarray(0, wanted - filled);
      taken.set(part, filled);
      filled += part.length;
      if (part.length === this.chunks[0]!.length) this.chunks.shift();
      else this.chunks[0] = this.chunks[0]!.subarray(part.length);
    }
    this.size -= wanted;
    return taken;
  }
}

export class SharedPipes {
  private readonly pipes = new Map<string, SharedPipe>();
  private unreadBytes = 0;

  apply(effect: PipeEffect, user: PipeUser): void {
    const pipe = this.pipes.get(effect.pipe) ?? new SharedPipe(effect.pipe);
    this.change(pipe, () => {
      if (effect.op === "hold") pipe.holders[effect.end].add(effect.pid);
      else if (effect.op === "drop") pipe.holders[effect.end].delete(effect.pid);
      else if (effect.op === "post") pipe.size += effect.count;
      else if (effect.op === "write") this.write(pipe, effect.data, user);
      else if (effect.op === "read") this.read(pipe, effect.bytes, user);
    });
    if (this.pipes.size > LIMITS.sharedPipes)
      user.exceed(`more than ${LIMITS.sharedPipes} pipes and locks were shared.`);
    else if (effect.op === "write" && this.unreadBytes > LIMITS.socketBacklogBytes) {
      user.exceed(`it wrote ${mebibytes(LIMITS.socketBacklogBytes)} more to pipes than was read`);
    }
  }

  /** Closes all that a process held. */
  release(pid: number): void {
    for (const pipe of this.pipes.values()) {
      pipe.watchers.delete(pid);
      this.change(pipe, () => Object.values(pipe.holders).forEach((holders) => holders.delete(pid)));
    }
  }

  private write(pipe: SharedPipe, data: Uint8Array, user: PipeUser): void {
    if (pipe.holders.read.size === 0) return user.give(pipe.status);
    pipe.chunks.push(data);
    pipe.size += data.length;
    this.unreadBytes += data.length;
  }

  private read(pipe: SharedPipe, bytes: number, user: PipeUser): void {
    const holdsBytes = pipe.chunks.length > 0;
    const data = pipe.take(bytes);
    if (holdsBytes) this.unreadBytes -= data.length;
    pipe.watchers.set(user.pid, user);
    user.give({ ...pipe.status, data });
  }

  private change(pipe: SharedPipe, change: () => void): void {
    const wasReadable = pipe.isReadable;
    change();
    const { status } = pipe;
    if (pipe.isReadable !== wasReadable) for (const watcher of pipe.watchers.values()) watcher.give(status);
    if (status.hasReader || status.hasWriter) return void this.pipes.set(status.pipe, pipe);
    this.pipes.delete(status.pipe);
    for (const chunk of pipe.chunks) this.unreadBytes -= chunk.length;
  }
}
