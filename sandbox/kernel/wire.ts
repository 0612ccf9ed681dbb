import type { Clock, Timer } from "../time/clock";

/** What lies between two hosts. */
export interface Link {
  /**
   * `frozen` drops packets in silence: nobody is told, and what was sent arrives once the link is open again.
   * `cut` resets every connection, and new ones fail at once.
   */
  state: "open" | "frozen" | "cut";
  /** One way. */
  latencyMs: number;
}

export const OPEN_LINK: Link = { state: "open", latencyMs: 0 };

/** Carries both directions of one connection between hosts, in order. */
export class Wire {
  onCut: () => void = () => {};
  private readonly inFlight: { dueMs: number; arrive(): void }[] = [];
  private arrived = 0;
  private timer: Timer | undefined;

  constructor(
    private readonly clock: Clock,
    private link: Link,
    /** Both ends are closed, so the network can forget this wire. */
    readonly release: () => void,
  ) {}

  get isClear(): boolean {
    return this.link.state === "open" && this.link.latencyMs === 0 && this.inFlight.length === 0;
  }

  carry(arrive: () => void): void {
    if (this.isClear) return arrive();
    if (this.link.state === "cut") return;
    this.inFlight.push({ dueMs: this.clock.now() + this.link.latencyMs, arrive });
    this.schedule();
  }

  follow(link: Link): void {
    this.link = link;
    if (link.state !== "cut") return this.schedule();
    this.inFlight.length = this.arrived = 0;
    this.release();
    this.onCut();
  }

  private schedule(): void {
    const next = this.inFlight[this.arrived];
    if (!next || this.timer || this.link.state !== "open") return;
    this.timer = this.clock.setTimer(next.dueMs - this.clock.now(), () => this.deliverUntil(next.dueMs));
  }

  private deliverUntil(dueMs: number): void {
    const untilMs = Math.max(dueMs, this.clock.now());
    while (this.link.state === "open" && (this.inFlight[this.arrived]?.dueMs ?? Infinity) <= untilMs) {
      this.inFlight[this.arrived++]!.arrive();
    }
    // Dropping what has arrived only now and then keeps a long queue linear.
    if (this.arrived * 2 >= this.inFlight.length) {
      this.inFlight.splice(0, this.arrived);
      this.arrived = 0;
    }
    this.timer = undefined;
    this.schedule();
  }
}
