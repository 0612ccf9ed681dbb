import { takesEverything } from "../../world/causes/idle";
import { isUnlimited } from "../../world/causes/room";
import { findChannel, findQueue, type Consumer } from "../../world/world";
import type { Rule } from "../rule";
import { autoAckOption, code } from "../../world/causes/wording";

/** Shorter than this, a consumer that holds a message is not yet keeping another waiting. */
const BUSY_MS = 1000;

export const prefetch: Rule = ({ world, tell, explain, retract }) => {
  function tellOfHoarding(consumer: Consumer, happened: string): void {
    explain(takesEverything(consumer, happened), { subject: consumer.added.queue });
  }

  return {
    "consumer.added"(event) {
      const channel = findChannel(world, event);
      const queue = findQueue(world, event);
      if (!channel || !queue || queue.declared.queueType === "stream") return;
      retract("late-prefetch", channel.key);

      const hoarder = [...queue.consumers].find((consumer) => isUnlimited(consumer) && consumer.holding > 1);
      if (hoarder && !queue.declared.arguments["x-single-active-consumer"]) {
        tellOfHoarding(
          hoarder,
          `A new consumer of ${code(event.queue)} got nothing, because the first holds the whole backlog of ${hoarder.holding}.`,
        );
      }
      if (!event.autoAck || channel.prefetch + channel.globalPrefetch === 0 || channel.consumers.size > 0) return;
      tell({
        id: "prefetch-with-auto-ack",
        subject: event.queue,
        title: "Prefetch does nothing under auto-ack",
        message:
          `The prefetch limit counts unacknowledged messages, and under auto-ack there are none, so this consumer is sent ` +
          `all of ${code(event.queue)}. Remove ${autoAckOption(channel.connection.library)}, and acknowledge each message after its work.`,
        source: event.source,
      });
    },

    "channel.prefetch"(event) {
      const channel = findChannel(world, event);
      const early = [...(channel?.consumers ?? [])].find(
        (consumer) => !consumer.added.autoAck && isUnlimited(consumer),
      );
      if (!early || event.global || event.count === 0) return;
      tell({
        id: "late-prefetch",
        subject: early.channel.key,
        title: "Prefetch is set too late",
        message:
          `A prefetch limit applies only to consumers that start after it, so the consumer of ${code(early.added.queue)} ` +
          "still has none. Set the limit before you consume.",
        source: event.source,
      });
    },

    "message.delivered"(event) {
      const consumers = findQueue(world, event)?.consumers;
      if (event.autoAck || !consumers || consumers.size < 2) return;
      const busy = [...consumers].find(({ added }) => added.consumer === event.consumer);
      if (!busy || busy.holding === 0 || !isUnlimited(busy)) return;
      const busyMs = event.at - (busy.channel.held.values().next().value?.at ?? event.at);
      if (busyMs < BUSY_MS || ![...consumers].some(({ holding, received }) => holding === 0 && received > 0)) return;
      tellOfHoarding(busy, `A message of ${code(event.queue)} went to a busy consumer while another was idle.`);
    },
  };
};
