import type { Broker, MessageStats, Queue } from "../../broker";
import type { JsonTable } from "../../events/values";
import { withRates } from "./rates";

export function messageCounters(stats: MessageStats): Record<string, number> {
  return {
    publish: stats.publish,
    confirm: stats.confirm,
    deliver: stats.deliver,
    deliver_no_ack: stats.deliverNoAck,
    get: stats.get,
    get_no_ack: stats.getNoAck,
    get_empty: stats.getEmpty,
    deliver_get: stats.deliver + stats.deliverNoAck + stats.get + stats.getNoAck,
    ack: stats.ack,
    redeliver: stats.redeliver,
    return_unroutable: stats.returnUnroutable,
    drop_unroutable: stats.dropUnroutable,
  };
}

/** As in RabbitMQ, `message_stats` appears only once something has happened. */
export function messageStats(broker: Broker, owner: object, counters: Record<string, number>): JsonTable {
  const stats = withRates(broker, owner, counters);
  return Object.values(counters).some((count) => count > 0) ? { message_stats: stats } : {};
}

export function queueTotals(broker: Broker, owner: object, queues: Queue[]): JsonTable {
  const ready = queues.reduce((sum, queue) => sum + queue.ready, 0);
  const unacked = queues.reduce((sum, queue) => sum + queue.unacked, 0);
  return withRates(broker, owner, {
    messages: ready + unacked,
    messages_ready: ready,
    messages_unacknowledged: unacked,
  });
}
