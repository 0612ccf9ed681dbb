// A program, a connection or a consumer that ends before the learner meant it to.

import type { SourceLocation } from "../../events/values";
import { findQueue, type Connection, type Consumer } from "../../world/world";
import { Recent } from "../recent";
import type { Advice, Rule } from "../rule";
import { code, example, quirk } from "../../world/causes/wording";

/** A program that ends this soon after subscribing cannot have been waiting for messages. */
const AT_ONCE_MS = 100;

function silentEnd({ opened, library }: Connection): Advice {
  return {
    id: "ends-with-connection",
    severity: "tip",
    subject: opened.label,
    title: "The consumer ended with its connection",
    message: `The broker closed the connection in good order (320), as it does when it shuts down, and ${opened.label} ended with no error and did not connect again.${quirk(library, "closesWithoutError")} To carry on, connect, declare and subscribe again.`,
    source: opened.source,
  };
}

function missedHeartbeats(client: Connection, source: SourceLocation | undefined): Advice {
  const idle = client.hasReceived ? "" : quirk(client.library, "idleWithoutHeartbeats");
  const effect = client.hasReceived
    ? "Any ack after that is lost: the message is requeued, and its work will be done twice."
    : "Its next call on that connection fails.";
  const cure =
    idle ||
    ` Wait in a way that keeps the connection served, move the work to a thread, or raise the heartbeat timeout.${example(client.library, "wait")}`;
  return {
    id: "missed-heartbeats",
    severity: "error",
    subject: client.opened.label,
    title: "The connection missed its heartbeats",
    message: `${client.opened.label} sent no heartbeat for longer than its timeout of ${client.opened.heartbeatSeconds} s allows, so the broker dropped the connection. ${effect}${cure}`,
    source: source ?? client.opened.source,
  };
}

function consumerExit(consumer: Consumer): Advice {
  const { library, opened } = consumer.channel.connection;
  const { label } = opened;
  return {
    id: "consumer-exits",
    subject: label,
    title: "The consumer ends before it can receive",
    message: `${label} subscribed to ${code(consumer.added.queue)}, and ended straight away.${quirk(library, "consumeReturnsAtOnce")}`,
    source: consumer.added.source,
  };
}

function deletedQueue({ added, channel }: Consumer): Advice {
  return {
    id: "queue-deleted-under-consumer",
    severity: "tip",
    subject: added.queue,
    title: "The consumer's queue was deleted",
    message:
      `${code(added.queue)} was deleted, so the broker cancelled the consumer of ${channel.connection.opened.label}, with no error. It gets nothing ` +
      "more, even from a new queue of that name. To go on, declare the queue and subscribe again.",
    source: added.source,
  };
}

export const earlyEnds: Rule = ({ world, tell }) => {
  const lastConsumer = new Recent<number | undefined, Consumer | undefined>();
  /** Where each connection subscribed: its callback is the likeliest place to block. */
  const subscribedAt = new Recent<number, SourceLocation | undefined>();
  /** A crash also leaves frames unsent, and then the crash is the mistake. */
  const unsent = new Recent<number, Advice>();

  /** Consumers whose connection the broker closed in good order, and which have not connected again. */
  const sentAway = new Recent<number | undefined, Connection | undefined>();

  return {
    "connection.opened": ({ pid }) => sentAway.set(pid, undefined),
    "socket.refused": ({ pid }) => sentAway.set(pid, undefined),
    "consumer.added": ({ connection, source }) => subscribedAt.set(connection, source),

    "consumer.removed"(event) {
      const consumer = [...(findQueue(world, event)?.consumers ?? [])].find(
        ({ added }) => added.consumer === event.consumer,
      );
      if (!consumer) return;
      const { pid } = consumer.channel.connection.opened;
      if (event.reason !== "queue-deleted") return lastConsumer.set(pid, consumer);
      if (findQueue(world, event)?.declared.exclusive) return;
      tell(deletedQueue(consumer));
    },

    "process.ended"({ pid, exitCode, error, at }) {
      const lost = unsent.get(pid);
      if (lost && !error) return tell(lost);
      const closed = sentAway.get(pid);
      if (closed?.library?.quirks.closesWithoutError && exitCode === 0 && !closed.process?.signalled)
        return tell(silentEnd(closed));

      const consumer = lastConsumer.get(pid);
      if (!consumer || exitCode !== 0 || at - consumer.added.at > AT_ONCE_MS || world.processes.get(pid)?.signalled)
        return;
      if (consumer.received > 0 && (consumer.added.autoAck || consumer.channel.lastSettledAt !== undefined)) return;
      tell(consumerExit(consumer));
    },

    "connection.closed"({ connection, reason }) {
      const client = world.connections.get(connection);
      // A consumer that the broker sent away did not choose to end.
      if (reason !== "client" && reason !== "lost") lastConsumer.set(client?.opened.pid, undefined);
      if ((reason === "shutdown" || reason === "forced") && client && subscribedAt.get(connection))
        sentAway.set(client.opened.pid, client);
      if (reason === "heartbeat" && client) tell(missedHeartbeats(client, subscribedAt.get(connection)));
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
  };
};
