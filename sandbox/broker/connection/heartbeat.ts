import type { Timer } from "../../time/clock";
import type { Context } from "../context";
import type { Link } from "./link";

/**
 * RabbitMQ's rule. Every half timeout it sends a heartbeat if it has sent nothing else. Every whole timeout it looks for
 * new bytes, and gives up when it twice finds none: after two to three timeouts of silence.
 */
export class Heartbeat {
  private timer: Timer;
  private ticks = 0;
  private silentChecks = 0;
  private bytesIn = -1;
  private bytesOut = -1;

  constructor(
    private readonly context: Context,
    private readonly link: Link,
    private readonly timeoutSeconds: number,
  ) {
    this.timer = this.schedule();
  }

  stop(): void {
    this.timer.cancel();
  }

  private schedule(): Timer {
    return this.context.setTimer(this.timeoutSeconds * 500, () => this.tick());
  }

  private tick(): void {
    const { link } = this;
    if (link.node.paused) {
      this.timer = this.schedule();
      return;
    }
    if (++this.ticks % 2 === 0) {
      // A blocked connection is not being read, so its silence means nothing.
      const heard = link.bytesIn !== this.bytesIn || link.connection?.state === "blocked" || link.backedUp;
      this.silentChecks = heard ? 0 : this.silentChecks + 1;
      this.bytesIn = link.bytesIn;
      if (this.silentChecks === 2) return link.cut("heartbeat");
    }
    const { outbox } = link;
    if (outbox.bytesOut === this.bytesOut && !outbox.congested) outbox.sendHeartbeat();
    outbox.flush();
    this.bytesOut = outbox.bytesOut;
    this.timer = this.schedule();
  }
}
