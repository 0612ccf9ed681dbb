import { invariant } from "../text/invariant";
import type { Message } from "./message";

// What the objects around a message, its properties and each queue's copy of it take on V8's heap.
const MESSAGE_OVERHEAD_BYTES = 300;
const PROPERTIES_OVERHEAD_BYTES = 300;
const COPY_OVERHEAD_BYTES = 80;
// The alarm holds until there is some room, or it would go on and off with every message.
const CLEAR_BELOW = 0.9;

/** Counts the memory of stored messages, and raises the alarm that blocks publishers. */
export class Memory {
  usedBytes = 0;
  alarm = false;
  /** Gives the bytes under which a published body is kept. A host that knows its allocator may move them. */
  place = (body: Uint8Array): Uint8Array => body;

  constructor(
    public limitBytes: number,
    private readonly onAlarmChange: () => void,
  ) {}

  /** A message in several queues is counted once, and so are properties that messages share. */
  hold(message: Message): void {
    const { body, properties } = message;
    this.usedBytes += COPY_OVERHEAD_BYTES;
    if (message.holders++ > 0) return;
    this.usedBytes += MESSAGE_OVERHEAD_BYTES + body.length;
    if (properties.holders++ === 0) this.usedBytes += PROPERTIES_OVERHEAD_BYTES + properties.bytes.length;
  }

  release(message: Message): void {
    const { body, properties } = message;
    invariant(message.holders > 0, "a message is released only as often as it was held");
    this.usedBytes -= COPY_OVERHEAD_BYTES;
    if (--message.holders > 0) return;
    this.usedBytes -= MESSAGE_OVERHEAD_BYTES + body.length;
    if (--properties.holders === 0) this.usedBytes -= PROPERTIES_OVERHEAD_BYTES + properties.bytes.length;
  }

  setLimit(bytes: number): void {
    this.limitBytes = bytes;
    this.setAlarm(this.usedBytes >= bytes);
  }

  review(): void {
    this.setAlarm(this.usedBytes >= this.limitBytes * (this.alarm ? CLEAR_BELOW : 1));
  }

  private setAlarm(alarm: boolean): void {
    if (alarm === this.alarm) return;
    this.alarm = alarm;
    this.onAlarmChange();
  }
}
