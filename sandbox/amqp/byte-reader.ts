import { MalformedBytes } from "./amqp-error";
import { decodeString } from "./strings";

// Below this length a loop beats a call into TextDecoder. Longer strings built by it would be ropes.
const SHORT_TEXT = 13;

/** Reads big-endian values from a range of bytes, and throws MalformedBytes rather than pass its end. */
export class ByteReader {
  constructor(
    public bytes: Uint8Array,
    public offset = 0,
    public end = bytes.length,
  ) {}

  get remaining(): number {
    return this.end - this.offset;
  }

  uint8(): number {
    return this.bytes[this.skip(1)]!;
  }

  uint16(): number {
    const at = this.skip(2);
    return (this.bytes[at]! << 8) | this.bytes[at + 1]!;
  }

  uint32(): number {
    return this.uint16() * 0x1_0000 + this.uint16();
  }

  /** Exact up to 2^53, which no count or delivery tag reaches. */
  uint64(): number {
    return this.uint32() * 0x1_0000_0000 + this.uint32();
  }

  view(length: number): DataView {
    return new DataView(this.bytes.buffer, this.bytes.byteOffset + this.skip(length), length);
  }

  /** Shares memory with the source. */
  take(length: number): Uint8Array {
    return this.bytes.subarray(this.skip(length), this.offset);
  }

  copy(length: number): Uint8Array {
    return this.bytes.slice(this.skip(length), this.offset);
  }

  shortText(): string {
    return this.text(this.uint8());
  }

  longText(): string {
    return this.text(this.uint32());
  }

  /** A reader of the length-prefixed part that comes next. */
  section(): ByteReader {
    const length = this.uint32();
    return new ByteReader(this.bytes, this.skip(length), this.offset);
  }

  restEquals(other: Uint8Array): boolean {
    if (other.length !== this.remaining) return false;
    for (let i = 0; i < other.length; i++) if (other[i] !== this.bytes[this.offset + i]) return false;
    return true;
  }

  expectEnd(): void {
    if (this.remaining > 0) throw new MalformedBytes("bytes are left over");
  }

  private text(length: number): string {
    if (length >= SHORT_TEXT) return decodeString(this.take(length));
    const start = this.skip(length);
    let text = "";
    for (let at = start; at < this.offset; at++) {
      const byte = this.bytes[at]!;
      if (byte >= 0x80) return decodeString(this.bytes.subarray(start, this.offset));
      text += String.fromCharCode(byte);
    }
    return text;
  }

  /** Returns the offset before the move. */
  private skip(length: number): number {
    if (length > this.remaining) throw new MalformedBytes("a value runs past the end");
    this.offset += length;
    return this.offset - length;
  }
}
