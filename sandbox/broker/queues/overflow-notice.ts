import type { Context } from "../context";

// RabbitMQ's channel has at most this many messages on their way to a quorum queue.
const IN_FLIGHT = 32;

interface Standing {
  /** The times that the queue had been over its limit when this publisher came. */
  overflowsBefore: number;
  round: number;
  /** What it may still send in that round before the notice reaches it. */
  inFlight: number;
}

/**
 * How a quorum queue does `reject-publish`. It takes whatever comes, and once over its limit tells the publishers that
 * it knows to stop, until it is well below. So the limit is overshot, by one message or by a burst that is already on
 * its way, and a new publisher may get in while older ones may not.
 */
export class OverflowNotice {
  private overflows = 0;
  private isOver = false;
  private inForce = false;
  private readonly standings = new WeakMap<object, Standing>();

  constructor(private readonly context: Context) {}

  update(isOver: boolean, isWellBelow: boolean): void {
    this.isOver = isOver;
    if (isOver) this.overflows++;
    this.inForce = isOver || (this.inForce && !isWellBelow);
  }

  stops(publisher: object): boolean {
    let standing = this.standings.get(publisher);
    if (!standing) {
      standing = { overflowsBefore: this.overflows - Number(this.isOver), round: 0, inFlight: 0 };
      this.standings.set(publisher, standing);
    }
    const round = this.context.roundNumber;
    if (this.inForce && standing.overflowsBefore < this.overflows)
      return standing.round !== round || standing.inFlight-- <= 0;
    standing.round = round;
    standing.inFlight = IN_FLIGHT;
    return false;
  }
}
