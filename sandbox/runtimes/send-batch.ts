import type { SourceLocation } from "../events/values";
import type { Effect } from "../kernel/protocol";

type Send = Extract<Effect, { type: "send" }>;

const BATCH_BYTES = 64 * 1024;

function isSame(a: SourceLocation | undefined, b: SourceLocation | undefined): boolean {
  return a?.line === b?.line && a?.file === b?.file && a?.thread === b?.thread;
}

/** Joins writes that follow each other from one line, since an effect costs far more than a small message does. */
export class SendBatch {
  private readonly bytes = new Uint8Array(BATCH_BYTES);
  private size = 0;
  private socket = 0;
  private source: SourceLocation | undefined;

  constructor(private readonly emit: (effect: Send) => void) {}

  /** Copies the bytes, so the caller may reuse them. */
  add(socket: number, bytes: Uint8Array, source: SourceLocation | undefined): void {
    const follows = socket === this.socket && isSame(source, this.source);
    if (!follows || this.size + bytes.length > BATCH_BYTES) this.close();
    if (bytes.length > BATCH_BYTES) return this.emit({ type: "send", socket, data: new Uint8Array(bytes), source });
    this.socket = socket;
    this.source = source;
    this.bytes.set(bytes, this.size);
    this.size += bytes.length;
  }

  close(): void {
    if (this.size === 0) return;
    this.emit({ type: "send", socket: this.socket, data: this.bytes.slice(0, this.size), source: this.source });
    this.size = 0;
  }
}
