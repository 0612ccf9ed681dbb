import type { Broker, Queue } from "../../sandbox/broker";
import type { BrokerEvent } from "../../sandbox/events/broker-events";

type Reading = Record<"ready" | "unacked" | "enqueued" | "delivered" | "acked", number>;

const NEW_QUEUE: Reading = { ready: 0, unacked: 0, enqueued: 0, delivered: 0, acked: 0 };

function read({ ready, unacked, stats }: Queue): Reading {
  const delivered = stats.deliver + stats.deliverNoAck + stats.get + stats.getNoAck;
  return { ready, unacked, enqueued: stats.publish, delivered, acked: stats.ack };
}

/** Sums up each queue's traffic, in place of an event for every message. */
export class DepthPoller {
  private readonly readings = new WeakMap<Queue, Reading>();

  constructor(private readonly broker: Broker) {}

  startOver(): void {
    for (const queue of this.queues()) this.readings.set(queue, read(queue));
  }

  /** An event for each queue that has changed since it was last read. */
  poll(): BrokerEvent[] {
    const at = this.broker.clock.now();
    return this.queues().flatMap((queue) => {
      const [before, now] = [this.readings.get(queue) ?? NEW_QUEUE, read(queue)];
      const { ready, unacked } = now;
      const skipped = {
        enqueued: now.enqueued - before.enqueued,
        delivered: now.delivered - before.delivered,
        acked: now.acked - before.acked,
      };
      if (ready === before.ready && unacked === before.unacked && Object.values(skipped).every((n) => n === 0))
        return [];
      this.readings.set(queue, now);
      return { type: "queue.depth", at, vhost: queue.vhost.name, queue: queue.name, ready, unacked, skipped };
    });
  }

  private queues(): Queue[] {
    return [...this.broker.vhosts.values()].flatMap((vhost) => [...vhost.queues.values()]);
  }
}
