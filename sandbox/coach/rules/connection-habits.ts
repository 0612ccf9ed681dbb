import type { SourceLocation } from "../../events/values";
import { findChannel, findQueue, type Connection, type Consumer } from "../../world/world";
import { Recent } from "../recent";
import type { Advice, Rule } from "../rule";
import { code, example, quirk } from "../../world/causes/wording";

const CHURN = { connections: 15, withinMs: 5000 };
const MANY_CHANNELS = 30;
const MANY_CONSUMERS = 20;
const NO_CHANNEL_MS = 5000;
/** A program that ends this soon after subscribing cannot have been waiting for messages. */
const AT_ONCE_MS = 100;

export const connectionHabits: Rule = ({ world, tell, retract }) => {
  const opened = new Recent<number, number[]>();
  const lastConsumer = new Recent<number | undefined, Consumer | undefined>();
  /** Where each connection subscribed: its callback is the likeliest place to block. */
  const subscribedAt = new Recent<number, SourceLocation | undefined>();
  /** A crash also leaves frames unsent, and then the crash is the mistake. */
  const unsent = new Recent<number, Advice>();

  /** Consumers whose connection the broker closed in good order, and which have not connected again. */
  const sentAway = new Recent<number | undefined, Connection | undefined>();

  function tellOfSilentEnd({ opened, library }: Connection): void {
    tell({
      id: "ends-with-connection",
      severity: "tip",
      subject: opened.label,
      title: "The consumer ended with its connection",
      message: `The broker closed the connection in good order (320), as it does when it shuts down, and ${opened.label} ended with no error and did not connect again.${quirk(library, "closesWithoutError")} To carry on, connect, declare and subscribe again.`,
      source: opened.source,
    });
  }

  return {
    "connection.opened"({ pid, at, source, label }) {
      if (pid === undefined) return;
      sentAway.set(pid, undefined);
      const times = [...(opened.get(pid) ?? []), at].slice(-CHURN.connections);
      opened.set(pid, times);
      if (times.length < CHURN.connections || at - times[0]! > CHURN.withinMs) return;
      tell({
        id: "connection-churn",
        subject: label,
        title: "A new connection for each message",
        message:
          `${label} opened ${CHURN.connections} connections in a few seconds. Each costs a handshake and the broker's ` +
          "memory. Open one connection and one channel at the start, and reuse them.",
        source,
      });
    },

    "socket.refused": ({ pid }) => sentAway.set(pid, undefined),

    "channel.opened"({ connection, source }) {
      const client = world.connections.get(connection);
      retract("no-channel", String(connection));
      if (
        client?.channels.size !== MANY_CHANNELS ||
        [...client.channels.values()].some(({ consumers }) => consumers.size > 0)
      )
        return;
      tell({
        id: "channel-leak",
        subject: client.opened.label,
        title: "Channels are opened and never closed",
        message: `${client.opened.label} has more than ${MANY_CHANNELS} channels open, and a connection allows 2,047. Open one and reuse it, or close each.`,
        source,
      });
    },

    "consumer.added"(event) {
      subscribedAt.set(event.connection, event.source);
      const channel = findChannel(world, event);
      if (channel?.consumers.size !== MANY_CONSUMERS) return;
      if ([...channel.consumers].some(({ added }) => added.queue !== event.queue)) return;
      tell({
        id: "consumer-leak",
        subject: event.queue,
        title: "The program subscribes again and again",
        message:
          `${channel.connection.opened.label} has over ${MANY_CONSUMERS} consumers of ${code(event.queue)} on one channel. Consuming does not ` +
          "fetch one message: it subscribes until it is cancelled, and old consumers keep taking their turn. Subscribe once, at the start.",
        source: event.source,
      });
    },

    "consumer.removed"(event) {
      const consumer = [...(findQueue(world, event)?.consumers ?? [])].find(
        ({ added }) => added.consumer === event.consumer,
      );
      if (!consumer) return;
      const { pid, label } = consumer.channel.connection.opened;
      if (event.reason !== "queue-deleted") return lastConsumer.set(pid, consumer);
      if (findQueue(world, event)?.declared.exclusive) return;
      tell({
        id: "queue-deleted-under-consumer",
        severity: "tip",
        subject: event.queue,
        title: "The consumer's queue was deleted",
        message:
          `${code(event.queue)} was deleted, so the broker cancelled the consumer of ${label}, with no error. It gets nothing ` +
          "more, even from a new queue of that name. To go on, declare the queue and subscribe again.",
        source: consumer.added.source,
      });
    },

    "process.ended"({ pid, exitCode, error, at }) {
      const lost = unsent.get(pid);
      if (lost && !error) return tell(lost);
      const closed = sentAway.get(pid);
      if (closed?.library?.quirks.closesWithoutError && exitCode === 0 && !closed.process?.signalled)
        return tellOfSilentEnd(closed);

      const consumer = lastConsumer.get(pid);
      if (!consumer || exitCode !== 0 || at - consumer.added.at > AT_ONCE_MS || world.processes.get(pid)?.signalled)
        return;
      if (consumer.received > 0 && (consumer.added.autoAck || consumer.channel.lastSettledAt !== undefined)) return;
      const { library, opened } = consumer.channel.connection;
      const { label } = opened;
      tell({
        id: "consumer-exits",
        subject: label,
        title: "The consumer ends before it can receive",
        message: `${label} subscribed to ${code(consumer.added.queue)}, and ended straight away.${quirk(library, "consumeReturnsAtOnce")}`,
        source: consumer.added.source,
      });
    },

    "connection.closed"({ connection, reason }) {
      const client = world.connections.get(connection);
      // A consumer that the broker sent away did not choose to end.
      if (reason !== "client" && reason !== "lost") lastConsumer.set(client?.opened.pid, undefined);
      if ((reason === "shutdown" || reason === "forced") && client && subscribedAt.get(connection))
        sentAway.set(client.opened.pid, client);
      if (reason !== "heartbeat" || !client) return;
      const idle = client.hasReceived ? "" : quirk(client.library, "idleWithoutHeartbeats");
      const effect = client.hasReceived
        ? "Any ack after that is lost: the message is requeued, and its work will be done twice."
        : "Its next call on that connection fails.";
      const cure =
        idle ||
        ` Wait in a way that keeps the connection served, move the work to a thread, or raise the heartbeat timeout.${example(client.library, "wait")}`;
      tell({
        id: "missed-heartbeats",
        severity: "error",
        subject: client.opened.label,
        title: "The connection missed its heartbeats",
        message: `${client.opened.label} sent no heartbeat for longer than its timeout of ${client.opened.heartbeatSeconds} s allows, so the broker dropped the connection. ${effect}${cure}`,
        source: subscribedAt.get(connection) ?? client.opened.source,
      });
    },

    "process.unsent"({ pid, method, source }) {
      const program = world.processes.get(pid);
      if (!program || program.signalled || !/publish|ack|reject/i.test(method)) return;
      const what = /publish/i.test(method) ? "message" : "acknowledgement";
      if (unsent.get(pid)) return;
      unsent.set(pid, {
        id: "exit-before-flush",
        severity: "error",
        subject: program.started.label,
        title: `The program ended before its ${what} was sent`,
        message: `The broker never got this ${what}.${quirk(program.library, "buffersFrames")}`,
        source,
      });
    },

    settle(now) {
      for (const client of world.connections.values()) {
        if (
          !client.library?.quirks.callbackIgnored ||
          client.channelsOpened > 0 ||
          now - client.opened.at < NO_CHANNEL_MS
        )
          continue;
        tell({
          id: "no-channel",
          subject: String(client.opened.connection),
          title: "Connected, but nothing happens",
          message: `${client.opened.label} connected, and never opened a channel.${quirk(client.library, "callbackIgnored")}`,
          source: client.opened.source,
        });
      }
    },
  };
};
