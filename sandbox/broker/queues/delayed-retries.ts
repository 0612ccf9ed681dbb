import TinyQueue from "tinyqueue";
import type { Context } from "../context";
import { Deadline } from "../deadline";
import type { Entry } from "./queue";
import type { Settings } from "./settings";
import type { ReturnReason } from "./work-queue";

export interface Retry {
  entry: Entry;
  reason: ReturnReason;
  dueMs: number;
}

/** Undefined if the message goes back at once. The wait grows with each failure. */
export function retryDelayMs({ retry }: Settings, { failures }: Entry, failed: boolean): number | undefined {
  if (!retry || (retry.type !== "all" && failed !== (retry.type === "failed"))) return undefined;
  return Math.min(retry.minMs * Math.max(1, failures), retry.maxMs);
}

/** The returned messages that a quorum queue holds back for a while. */
export class DelayedRetries {
  private readonly waiting = new TinyQueue<Retry>(
    [],
    (a, b) => a.dueMs - b.dueMs || a.entry.sequence - b.entry.sequence,
  );
  private readonly next: Deadline;

  constructor(
    private readonly context: Context,
    private readonly onDue: (retry: Retry) => void,
  ) {
    this.next = new Deadline(context, () => this.resume());
  }

  get count(): number {
    return this.waiting.length;
  }

  add(retry: Retry): void {
    this.waiting.push(retry);
    this.next.advance(retry.dueMs);
  }

  resume(): void {
    const { waiting } = this;
    while (waiting.length > 0 && waiting.peek()!.dueMs <= this.context.nowMs) this.onDue(waiting.pop()!);
    this.next.set(waiting.peek()?.dueMs ?? Infinity);
  }

  suspend(): void {
    this.next.cancel();
  }

  /** Returns how many there were. */
  clear(): number {
    const { count } = this;
    while (this.waiting.length > 0) this.context.memory.release(this.waiting.pop()!.entry.message);
    this.suspend();
    return count;
  }
}
