import type { Broker, MessageStats } from "../../sandbox/broker";
import type { BrokerEvent } from "../../sandbox/events/broker-events";

interface Tally {
  /** Of its open channels, by number. */
  channels: Map<number, MessageStats>;
  /** What closed channels did, less all that events have told. */
  sent: number;
  received: number;
}

const receivedOn = (stats: MessageStats): number => stats.deliver + stats.deliverNoAck + stats.get + stats.getNoAck;

/** Knows how much of each connection's traffic no event has told. */
export class ClientTally {
  private readonly tallies = new Map<number | undefined, Tally>();
  private readonly consumers = new Map<number, number>();

  constructor(private readonly broker: Broker) {}

  /** Returns what must be told before the event: a connection's last counts come before its end. */
  observe(event: BrokerEvent): BrokerEvent[] {
    const connection = "connection" in event ? event.connection : undefined;
    const tally = this.tallies.get(connection);
    switch (event.type) {
      case "connection.opened":
        this.tallies.set(event.connection, { channels: new Map(), sent: 0, received: 0 });
        break;
      case "channel.opened":
        // The connection does not list it yet.
        queueMicrotask(() => {
          const stats = this.broker.connections.get(event.connection)?.channels.get(event.channel)?.stats;
          if (stats) tally?.channels.set(event.channel, stats);
        });
        break;
      case "channel.closed": {
        const stats = tally?.channels.get(event.channel);
        if (!tally || !stats) break;
        tally.sent += stats.publish;
        tally.received += receivedOn(stats);
        tally.channels.delete(event.channel);
        break;
      }
      case "consumer.added":
        this.consumers.set(event.consumer, event.connection);
        break;
      case "consumer.removed":
        this.consumers.delete(event.consumer);
        break;
      case "message.published":
        if (tally && !event.deadLetterOf) tally.sent--;
        break;
      case "message.replied":
      case "message.delivered": {
        const consumer = "consumer" in event ? event.consumer : undefined;
        const reader = consumer === undefined ? tally : this.tallies.get(this.consumers.get(consumer));
        if (reader) reader.received--;
        break;
      }
      case "connection.closed": {
        const last = this.untold(event.connection);
        this.tallies.delete(event.connection);
        return last;
      }
      default:
    }
    return [];
  }

  poll(): BrokerEvent[] {
    return [...this.tallies.keys()].flatMap((connection) => this.untold(connection!));
  }

  private untold(connection: number): BrokerEvent[] {
    const tally = this.tallies.get(connection);
    if (!tally) return [];
    const open = [...tally.channels.values()];
    const sent = Math.max(
      0,
      open.reduce((sum, { publish }) => sum + publish, tally.sent),
    );
    const received = Math.max(
      0,
      open.reduce((sum, stats) => sum + receivedOn(stats), tally.received),
    );
    tally.sent -= sent;
    tally.received -= received;
    return sent + received > 0
      ? [{ type: "connection.traffic", at: this.broker.clock.now(), connection, sent, received }]
      : [];
  }
}
