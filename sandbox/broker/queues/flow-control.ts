import type { Link } from "../connection/link";
import { Deadline } from "../deadline";
import type { Queue } from "./queue";

// How this works: RabbitMQ's queue shares its time between publishers and consumers, so no publisher gets far ahead of
// consumers that take all that the broker can give. Storing costs the simulator too little for that. So while a queue
// with such consumers has a backlog, a publisher's next bytes are read only when they have taken more than it added.

/** This many ready messages keep consumers busy, and are no backlog. */
export const SLACK_MESSAGES = 500;
/** Over one, so that a backlog shrinks. */
const TAKEN_FOR_EACH_ADDED = 2;
/** The consumers' rate is measured over this time, and no publisher waits longer. */
const WINDOW_MS = 250;

/** Holds back the publishers of one queue. */
export class FlowControl {
  private readonly held = new Set<Link>();
  /** The value of `taken` at which they go on. */
  private due = 0;
  private window: { startMs: number; taken: number };
  private keepsUp = false;
  private readonly patience: Deadline;

  constructor(private readonly queue: Queue) {
    const { context } = queue.vhost;
    this.window = { startMs: context.nowMs, taken: this.taken };
    this.patience = new Deadline(context, () => this.release());
  }

  /** A message from this link has joined the backlog. */
  added(link: Link): void {
    const { nowMs } = this.queue.vhost.context;
    if (nowMs - this.window.startMs >= WINDOW_MS) this.measure(nowMs);
    if (!this.keepsUp) return;
    this.due = Math.max(this.due, this.taken) + TAKEN_FOR_EACH_ADDED;
    // A consumer's acknowledgements would wait with its publications.
    if (this.held.has(link) || link.connection?.consumes) return;
    link.holds++;
    if (this.held.add(link).size === 1) this.patience.set(nowMs + WINDOW_MS);
  }

  review(): void {
    if (this.held.size > 0 && (this.taken >= this.due || this.queue.ready <= SLACK_MESSAGES)) this.release();
  }

  private get taken(): number {
    return this.queue.stats.deliver + this.queue.stats.deliverNoAck;
  }

  private measure(nowMs: number): void {
    const { taken, window } = this;
    const perSecond = ((taken - window.taken) * 1000) / (nowMs - window.startMs);
    this.keepsUp = perSecond >= this.queue.vhost.context.limits.fastConsumersPerSecond;
    this.window = { startMs: nowMs, taken };
  }

  private release(): void {
    this.patience.cancel();
    this.due = 0;
    for (const link of this.held) if (--link.holds === 0) link.resume();
    this.held.clear();
  }
}
