import { QUEUE_ARGUMENTS } from "../../broker";
import { findQueue, libraryOf } from "../../world/world";
import type { Rule } from "../rule";
import { code, example, isSlipFor } from "../wording";

const KNOWN_ARGUMENTS = [...new Set(Object.values(QUEUE_ARGUMENTS).flat())];
const OTHER_SPELLINGS: Record<string, string> = {
  "x-ttl": "x-message-ttl",
  ttl: "x-message-ttl",
  "x-dlx": "x-dead-letter-exchange",
};
const IDLE_MS = 3000;

function argumentMeantBy(name: string): string | undefined {
  if (KNOWN_ARGUMENTS.includes(name)) return undefined;
  if (Object.hasOwn(OTHER_SPELLINGS, name)) return OTHER_SPELLINGS[name];
  return KNOWN_ARGUMENTS.find(
    (known) => known === `x-${name}` || isSlipFor(name, known) || isSlipFor(`x-${name}`, known),
  );
}

export const declarations: Rule = ({ world, tell }) => ({
  "queue.declared"(event) {
    const { queue, source } = event;
    const stillHolds = (): boolean => findQueue(world, event)?.declared === event;
    if (!event.durable && !event.exclusive) {
      tell({
        id: "transient-queue",
        subject: event.serverNamed ? "" : queue,
        title: "RabbitMQ 4.3 refuses this queue",
        message:
          `${event.serverNamed ? "This queue" : `Queue ${code(queue)}`} is neither durable nor exclusive. That works on ` +
          "RabbitMQ 4.2, but from 4.3 such a transient, shared queue is refused by default. Make it durable, or " +
          "exclusive if only this connection uses it." +
          example(libraryOf(world, event), "declareQueue"),
        source,
        stillHolds,
      });
    }
    for (const name of Object.keys(event.arguments)) {
      const meant = argumentMeantBy(name);
      if (!meant) continue;
      tell({
        id: "misspelt-argument",
        subject: name,
        title: "An argument has no effect",
        message: `RabbitMQ ignores arguments that it does not know, such as ${code(name)} on ${code(queue)}. Did you mean ${code(meant)}?`,
        source,
        stillHolds,
      });
    }
  },

  settle(now) {
    for (const { queues } of world.vhosts.values()) {
      const all = [...queues.values()];
      const unread = all.filter(({ ready, consumers }) => ready > 0 && consumers.size === 0);
      for (const { declared, consumers, received } of unread.length > 0 ? all : []) {
        const [consumer] = consumers;
        if (!consumer || received > 0 || now - consumer.added.at < IDLE_MS) continue;
        const twin = unread.find((other) => isSlipFor(declared.queue, other.declared.queue))?.declared.queue;
        if (twin === undefined) continue;
        tell({
          id: "queue-name-mismatch",
          subject: declared.queue,
          title: "Two queues have nearly the same name",
          message:
            `A consumer waits on the empty queue ${code(declared.queue)}, while messages wait in ${code(twin)} with no ` +
            "consumer. Names must match exactly, and declaring a misspelt one makes a second queue.",
          source: consumer.added.source,
        });
      }
    }
  },
});
