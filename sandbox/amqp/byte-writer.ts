import { MalformedBytes } from "./amqp-error";
import { encodeString } from "./strings";

const EMPTY = new Uint8Array(0);
const MIN_CAPACITY = 1024;
const MAX_SPARE_BYTES = 1 << 20;

// Writers pass one working buffer around, so an idle connection holds none and a busy one never regrows it.
let spare = EMPTY;

/** Writes big-endian values into a buffer that grows. */
export class ByteWriter {
  length = 0;
  private buffer = EMPTY;

  uint8(value: number): void {
    const at = this.reserve(1);
    this.buffer[at] = value;
  }

  uint16(value: number): void {
    const at = this.reserve(2);
    this.buffer[at] = value >>> 8;
    this.buffer[at + 1] = value;
  }

  uint32(value: number): void {
    this.putUint32(this.reserve(4), value);
  }

  uint64(value: number): void {
    this.uint32(Math.floor(value / 0x1_0000_0000));
    this.uint32(value >>> 0);
  }

  /** Room for one value; valid until the next write. */
  view(length: number): DataView {
    const at = this.reserve(length);
    return new DataView(this.buffer.buffer, at, length);
  }

  bytes(bytes: Uint8Array): void {
    const at = this.reserve(bytes.length);
    this.buffer.set(bytes, at);
  }

  shortText(text: string): void {
    const at = this.reserve(1);
    this.text(text);
    const length = this.length - at - 1;
    if (length > 255) throw new MalformedBytes(`'${text.slice(0, 20)}...' is longer than 255 bytes`);
    this.buffer[at] = length;
  }

  longText(text: string): void {
    const section = this.beginSection();
    this.text(text);
    this.endSection(section);
  }

  /** Leaves room for a 32-bit length, which `endSection` fills in. */
  beginSection(): number {
    return this.reserve(4);
  }

  endSection(section: number): void {
    this.putUint32(section, this.length - section - 4);
  }

  /** Returns what was written, in memory of its own, and starts afresh. */
  finish(): Uint8Array {
    const written = this.buffer.slice(0, this.length);
    if (this.buffer.length > spare.length && this.buffer.length <= MAX_SPARE_BYTES) spare = this.buffer;
    this.buffer = EMPTY;
    this.length = 0;
    return written;
  }

  private text(text: string): void {
    const start = this.reserve(text.length);
    const { buffer } = this;
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      if (unit >= 0x80) {
        this.length = start;
        return this.bytes(encodeString(text));
      }
      buffer[start + i] = unit;
    }
  }

  private putUint32(at: number, value: number): void {
    const { buffer } = this;
    buffer[at] = value >>> 24;
    buffer[at + 1] = value >>> 16;
    buffer[at + 2] = value >>> 8;
    buffer[at + 3] = value;
  }

  /** Returns the offset of the new room. It may replace `buffer`. */
  private reserve(length: number): number {
    const at = this.length;
    this.length += length;
    if (this.length > this.buffer.length) this.grow(at);
    return at;
  }

  private grow(used: number): void {
    const written = this.buffer.subarray(0, used);
    if (spare.length >= this.length) [this.buffer, spare] = [spare, EMPTY];
    else this.buffer = new Uint8Array(Math.max(MIN_CAPACITY, this.length + MIN_CAPACITY, this.buffer.length * 2));
    this.buffer.set(written);
  }
}
