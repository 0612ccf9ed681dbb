import type { EventOf } from "../../events/log-event";
import type { Library } from "../../languages/clients/library";
import { queueSetting } from "../../world/settings";
import { findQueue, libraryOf, vhostIn } from "../../world/world";
import { Recent } from "../recent";
import type { Rule } from "../rule";
import { code, example } from "../wording";

/** A time to live this short, with nowhere for the message to go, was probably meant in seconds. */
const SUSPECT_TTL_MS = 60;
const STILL_WORKING_MS = 60_000;

export const lostMessages: Rule = ({ world, tell }) => {
  const published = new Recent<
    number,
    { source: EventOf<"message.published">["source"]; library: Library | undefined; ttl?: string }
  >();
  const lastAutoAck = new Recent<number | undefined, EventOf<"message.delivered">>();

  function deadLetterLost(queue: string, why: string, source: EventOf<"queue.declared">["source"]): void {
    tell({
      id: "dead-letter-dropped",
      subject: queue,
      title: "A dead letter was dropped",
      message:
        `A dead letter from ${code(queue)} was lost: ${why} Declare the dead-letter exchange, and bind a queue to it. A dead ` +
        "letter keeps its own routing key unless the queue sets `x-dead-letter-routing-key`.",
      source,
    });
  }

  return {
    "message.published"(event) {
      published.set(event.message, {
        source: event.source,
        library: libraryOf(world, event),
        ttl: event.properties.expiration,
      });
      if (!event.deadLetterOf || event.queues.length > 0) return;
      const { queue } = event.deadLetterOf;
      const why = `nothing bound to ${code(event.exchange)} matches its routing key ${code(event.routingKey)}.`;
      deadLetterLost(queue, why, findQueue(world, { vhost: event.vhost, queue })?.declared.source);
    },

    "message.discarded"(event) {
      const queue = findQueue(world, event);
      if (event.deadLettered || !queue) return;
      const message = published.get(event.message);
      const deadLetterExchange = queueSetting(queue, "dead-letter-exchange");
      const ttlMs = Number(message?.ttl ?? queueSetting(queue, "message-ttl"));

      if (event.reason === "restart" && queue.declared.durable && !queue.declared.exclusive) {
        tell({
          id: "transient-message",
          subject: event.queue,
          title: "Messages were lost in the restart",
          message:
            `${code(event.queue)} is durable, so the queue survived, but a classic queue keeps only persistent messages. ` +
            "Publish them as persistent, or use a quorum queue." +
            example(message?.library, "persistent"),
          source: message?.source,
        });
      } else if (
        typeof deadLetterExchange === "string" &&
        !vhostIn(world, event.vhost).exchanges.has(deadLetterExchange) &&
        deadLetterExchange !== ""
      ) {
        deadLetterLost(
          event.queue,
          `its dead-letter exchange ${code(deadLetterExchange)} does not exist.`,
          queue.declared.source,
        );
      } else if (event.reason === "maxlen") {
        tell({
          id: "queue-overflow",
          severity: "tip",
          subject: event.queue,
          title: "A full queue dropped its oldest message",
          message:
            `${code(event.queue)} is at its maximum length, so it dropped from the front, and told nobody. To refuse new messages ` +
            "instead, set `x-overflow` to `reject-publish` and use confirms. To keep the old ones, add a dead-letter exchange.",
          source: queue.declared.source,
        });
      } else if (event.reason === "expired" && ttlMs > 0 && ttlMs <= SUSPECT_TTL_MS) {
        tell({
          id: "ttl-in-milliseconds",
          subject: event.queue,
          title: "Messages expire almost at once",
          message: `A message in ${code(event.queue)} expired after ${ttlMs} ms. A TTL is in milliseconds: for ${ttlMs} seconds, give ${ttlMs * 1000}.`,
          source: message?.ttl ? message.source : queue.declared.source,
        });
      }
    },

    "queue.deleted"(event) {
      const declared = findQueue(world, event)?.declared;
      const why = {
        restart: "It was not durable, so the restart removed it. Declare it durable, and publish persistent messages.",
        "auto-delete": "It is auto-delete, so it went with its last consumer. Leave that out if messages should wait.",
        "owner-closed":
          "It is exclusive, so it went with its connection. Leave that out if another program should read it.",
      }[event.reason as string];
      if (!why || event.lost === 0 || !declared || declared.serverNamed) return;
      tell({
        id: "queue-vanished",
        subject: event.queue,
        title: "A queue vanished with its messages",
        message: `Queue ${code(event.queue)} is gone, with the messages in it. ${why}`,
        source: declared.source,
      });
    },

    "message.delivered"(event) {
      if (!event.autoAck || findQueue(world, event)?.declared.exclusive !== false) return;
      lastAutoAck.set(world.connections.get(event.connection)?.opened.pid, event);
    },

    "process.ended"({ pid, error, at }) {
      const [delivery, program] = [lastAutoAck.get(pid), world.processes.get(pid)];
      if (!error || !delivery || !program || program.signalled || at - delivery.at > STILL_WORKING_MS) return;
      if (/^pika\.|ECONNRESET|Connection closed|Channel closed/.test(`${error.name} ${error.message}`)) return;
      tell({
        id: "auto-ack-loses-work",
        subject: delivery.queue,
        title: "A crash under auto-ack loses messages",
        message:
          `${program.started.label} crashed after taking messages from ${code(delivery.queue)} with auto-ack. The broker forgot each ` +
          "as it sent it, so any that were unfinished are lost. If they matter, turn auto-ack off, and acknowledge after the work.",
        source: error.source,
      });
    },
  };
};
