import { whyNotFirst, whyPriorityWaits } from "../../world/causes/waiting";
import { code } from "../../world/causes/wording";
import { queueSetting } from "../../world/settings";
import { findQueue, type Consumer, type Delivery, type Published, type Queue } from "../../world/world";
import type { Rule } from "../rule";

/** Under auto-ack, a message sent this recently is probably still being worked on. */
const IN_HAND_MS = 1000;

export const priorities: Rule = ({ world, tell, explain, findMessage }) => {
  const lastDelivery = new WeakMap<Consumer, Delivery>();
  /** Quorum queues that have been sent a priority, and whether a note has explained what they do with it. */
  const explained = new WeakMap<Queue, boolean>();
  const priorityOf = ({ message }: { message: number }): number => findMessage(message)?.properties.priority ?? 0;

  function onPriority({ source }: Published, priority: number, queue: Queue): void {
    const { queue: name, queueType } = queue.declared;
    const top = queueSetting(queue, "max-priority");
    const common = { subject: name, source, otherSource: queue.declared.source };
    if (queueType === "quorum" && !explained.has(queue)) explained.set(queue, false);
    if (queueType === "classic" && top === undefined) {
      tell({
        ...common,
        id: "priority-ignored",
        title: "The queue ignores priorities",
        message:
          `This message has a priority, but ${code(name)} was declared without \`x-max-priority\`, so it ` +
          "delivers in order of arrival. Delete the queue, and declare it with that argument; a policy cannot add it.",
        isMendedBy: (event) => event.type === "queue.deleted" && event.queue === name && event.reason === "admin",
      });
    } else if (typeof top === "number" && priority > top) {
      tell({
        ...common,
        id: "priority-capped",
        severity: "tip",
        title: "The priority is above the queue's highest",
        message: `${code(name)} has the priorities 0 to ${top}, so it treats ${priority} as ${top}, and all from ${top} up leave in order of arrival.`,
      });
    }
  }

  return {
    "message.published"(event) {
      const { priority } = event.properties;
      if (!priority || event.deadLetterOf || event.connection === undefined) return;
      for (const name of event.queues) {
        const queue = findQueue(world, { vhost: event.vhost, queue: name });
        if (queue) onPriority(event, priority, queue);
      }
    },

    "message.delivered"(event) {
      const [queue, consumer] = [findQueue(world, event), world.consumers.get(event.consumer)];
      const served = queue && explained.get(queue) === false && !event.redelivered && findMessage(event.message);
      if (served) explained.set(queue, explain(whyPriorityWaits(queue, served, findMessage), { subject: event.queue }));
      if (!queue || !consumer || (queue.declared.arguments["x-max-priority"] === undefined && !explained.has(queue)))
        return;
      const before = lastDelivery.get(consumer);
      lastDelivery.set(consumer, event);
      const isInHand = before && (event.autoAck ? event.at - before.at < IN_HAND_MS : queue.held.has(before.message));
      if (isInHand && priorityOf(before) < priorityOf(event))
        explain(whyNotFirst(world, event.consumer), { subject: event.queue });
    },
  };
};
