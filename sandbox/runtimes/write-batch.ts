import type { Effect } from "../kernel/protocol";

type Send = Omit<Extract<Effect, { type: "send" }>, "data">;
type Output = Omit<Extract<Effect, { type: "output" }>, "data">;

const BATCH_BYTES = 64 * 1024;

function isSame(one: Send | Output, other: Send | Output): boolean {
  if (one.type === "output") return other.type === "output" && one.stream === other.stream;
  if (other.type === "output" || one.socket !== other.socket) return false;
  const [a, b] = [one.source, other.source];
  return a?.line === b?.line && a?.file === b?.file && a?.thread === b?.thread;
}

/** Joins writes that follow each other to one place, since an effect costs far more than a small message does. */
export class WriteBatch {
  private readonly bytes = new Uint8Array(BATCH_BYTES);
  private size = 0;
  private write: Send | Output | undefined;

  constructor(private readonly emit: (effect: (Send | Output) & { data: Uint8Array }) => void) {}

  /** Copies the bytes, so the caller may reuse them. */
  add(write: Send | Output, bytes: Uint8Array): void {
    if (this.size + bytes.length > BATCH_BYTES || (this.write && !isSame(this.write, write))) this.close();
    if (bytes.length > BATCH_BYTES) return this.emit({ ...write, data: new Uint8Array(bytes) });
    this.write = write;
    this.bytes.set(bytes, this.size);
    this.size += bytes.length;
  }

  close(): void {
    if (this.size === 0) return;
    this.emit({ ...this.write!, data: this.bytes.slice(0, this.size) });
    this.size = 0;
  }
}
