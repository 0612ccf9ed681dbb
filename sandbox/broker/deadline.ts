import type { Timer } from "../time/clock";
import type { Context } from "./context";

/** A time that keeps moving. Putting it off touches no timer: the old one fires, and waits for the rest. */
export class Deadline {
  private dueMs = Infinity;
  private wakesMs = Infinity;
  private timer: Timer | undefined;

  constructor(
    private readonly context: Context,
    private readonly onDue: () => void,
  ) {}

  /** Infinity means never. */
  set(dueMs: number): void {
    this.dueMs = dueMs;
    if (dueMs >= this.wakesMs) return;
    this.timer?.cancel();
    this.wakesMs = dueMs;
    this.timer = this.context.setTimer(Math.max(0, dueMs - this.context.nowMs), () => this.wake());
  }

  /** Like `set`, but never puts it off. */
  advance(dueMs: number): void {
    if (dueMs < this.dueMs) this.set(dueMs);
  }

  cancel(): void {
    this.timer?.cancel();
    this.dueMs = this.wakesMs = Infinity;
  }

  private wake(): void {
    const { dueMs } = this;
    this.dueMs = this.wakesMs = Infinity;
    if (dueMs <= this.context.nowMs) this.onDue();
    else this.set(dueMs);
  }
}
