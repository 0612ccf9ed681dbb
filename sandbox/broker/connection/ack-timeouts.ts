import type { Timer } from "../../time/clock";
import { Deadline } from "../deadline";
import { preconditionFailed } from "../errors";
import type { Delivery } from "../queues/queue";
import type { Channel } from "./channel";
import { Failure } from "./frame-errors";

/** RabbitMQ 4.2 looks for an overdue acknowledgement once a minute. */
const TICK_MS = 60_000;

/** Deals with a client that keeps a delivery for too long. */
export class AckTimeouts {
  private tick: Timer | undefined;
  private next: Deadline | undefined;

  constructor(private readonly channel: Channel) {}

  watch(delivery: Delivery): void {
    const { context, node } = this.channel;
    if (!node.broker.release.queuesTimeConsumers) {
      this.tick ??= this.scheduleTick();
    } else if (delivery.queue.type === "quorum") {
      this.next ??= new Deadline(context, () => this.takeBackOverdue());
      this.next.advance(delivery.atMs + this.timeoutOf(delivery));
    }
  }

  stop(): void {
    this.tick?.cancel();
    this.next?.cancel();
  }

  private timeoutOf({ queue, consumer }: Delivery): number {
    return consumer?.timeoutMs ?? queue.settings.consumerTimeoutMs ?? this.channel.context.limits.consumerTimeoutMs;
  }

  private scheduleTick(): Timer {
    return this.channel.context.setTimer(TICK_MS, () => this.checkOldest());
  }

  private checkOldest(): void {
    const { deliveries, context, node } = this.channel;
    const { oldest } = deliveries;
    this.tick = oldest && this.scheduleTick();
    if (!oldest || node.paused) return;
    const timeoutMs = this.timeoutOf(oldest);
    if (context.nowMs - oldest.atMs >= timeoutMs) this.closeChannel(timeoutMs);
  }

  /** The consumer is told that it is cancelled, and gets no more until it has answered for what it lost. */
  private takeBackOverdue(): void {
    const { channel } = this;
    const { nowMs } = channel.context;
    const overdue: Delivery[] = [];
    for (const delivery of channel.deliveries.values()) {
      if (delivery.revoked || delivery.queue.type !== "quorum") continue;
      const dueMs = delivery.atMs + this.timeoutOf(delivery);
      if (dueMs > nowMs) this.next!.advance(dueMs);
      else if (delivery.queue.group.working) overdue.push(delivery);
      else this.next!.advance(nowMs + TICK_MS);
    }
    for (const delivery of overdue) {
      delivery.consumer?.timedOut.add(delivery);
      delivery.queue.revoke(delivery, "timeout");
    }
    for (const consumer of new Set(overdue.map(({ consumer }) => consumer))) {
      const attached = consumer && channel.consumers.get(consumer.tag) === consumer;
      if (!attached || !channel.notifyCancel(consumer)) return this.closeChannel(-1);
    }
  }

  private closeChannel(timeoutMs: number): void {
    const reason =
      `delivery acknowledgement on channel ${this.channel.number} timed out. Timeout value used: ${timeoutMs} ms. ` +
      "This timeout value can be configured, see consumers doc guide to learn more";
    this.channel.fail(new Failure(preconditionFailed(reason)));
  }
}
