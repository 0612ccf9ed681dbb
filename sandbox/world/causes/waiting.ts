import { formatDuration, plural } from "../../text/quantities";
import { isAnswering } from "../cluster";
import type { FindMessage } from "../copies";
import { deadLetterExchangeOf } from "../settings";
import { copyKey, vhostIn, type Published, type Queue, type World } from "../world";
import type { Cause } from "./cause";
import { whyEmpty } from "./empty";
import { whyIdle } from "./idle";
import { ttlOf } from "./lost";
import { whyHeldUp, whyOutOfReach } from "./outages";
import { activeConsumerOf, isUnlimited, whyAcksWait } from "./room";
import { code, example } from "./wording";

const LISTED_CONSUMERS = 3;
const QUORUM_PRIORITY = { high: 5, highest: 31 };

function whyUnread(world: World, queue: Queue): Cause {
  const { queue: name, vhost } = queue.declared;
  const idleQueues = [...world.vhosts.values()]
    .flatMap(({ queues }) => [...queues.values()])
    .filter(({ consumers, received }) => consumers.size > 0 && received === 0);
  const mismatch = idleQueues
    .map((idle) => whyEmpty(world, idle))
    .find(({ id, message }) => id.endsWith("-mismatch") && message.includes(code(name)));
  if (mismatch) return mismatch;
  const others = [...vhostIn(world, vhost).queues.values()]
    .filter(({ consumers }) => consumers.size > 0)
    .slice(0, LISTED_CONSUMERS);
  const elsewhere =
    others.length > 0
      ? ` There are consumers only on ${others.map(({ declared }) => code(declared.queue)).join(", ")}.`
      : "";
  return {
    id: "no-consumer",
    title: "Nobody consumes",
    message: `${code(name)} has no consumer, so it keeps its messages until one comes.${elsewhere}`,
  };
}

/** Why a queue's ready messages are not being delivered. */
export function whyBacklog(world: World, queue: Queue): Cause {
  if (!world.running)
    return { id: "broker-stopped", title: "The broker is stopped", message: "Nothing moves until it starts again." };
  const outage = queue.placement.working
    ? undefined
    : whyOutOfReach(world, queue, world.cluster?.nodes.find(isAnswering)?.name ?? "");
  if (outage) return outage;
  if (queue.declared.queueType === "stream") {
    return {
      id: "stream-keeps",
      title: "A stream keeps its messages",
      message:
        "Reading removes nothing from a stream, and each reader has its own place in it. Only its limits of age and size remove messages.",
    };
  }
  const active = activeConsumerOf(queue);
  const [first, ...rest] = (active ? [active] : [...queue.consumers].slice(0, LISTED_CONSUMERS)).map((consumer) =>
    whyIdle(world, queue, consumer),
  );
  if (!first) return whyUnread(world, queue);
  const single =
    active && queue.consumers.size > 1 ? ["It is the single active consumer, so the others only stand by."] : [];
  return { ...first, message: [first.message, ...rest.map(({ message }) => message), ...single].join(" ") };
}

function placeInLine(queue: Queue, id: number): string {
  const index = queue.front.findIndex(({ message }) => message === id);
  if (index < 0) return "This message is far back in the queue.";
  if (index === 0) return "This message is next in line.";
  const later = queue.front.slice(0, index).filter(({ message, redelivered }) => message > id && !redelivered).length;
  const urgent = later > 0 ? `, ${later} of which came later with a higher priority` : "";
  return `This message is behind ${plural(index, "other message")}${urgent}.`;
}

function expiry(queue: Queue, message: Published, findMessage: FindMessage): string {
  const dueAt = (each: Published | undefined): number => (each?.at ?? 0) + ttlOf(queue, each);
  if (!Number.isFinite(dueAt(message))) return "";
  const fate = deadLetterExchangeOf(queue) === undefined ? "dropped" : "dead-lettered";
  const ahead = queue.front.slice(
    0,
    Math.max(
      0,
      queue.front.findIndex((copy) => copy.message === message.message),
    ),
  );
  const blocker = ahead.find((copy) => dueAt(findMessage(copy.message)) > dueAt(message));
  const late = blocker
    ? ` But a message expires only at the head, and #${blocker.message} ahead of it has longer to live.`
    : "";
  return ` After ${formatDuration(ttlOf(queue, message))} in the queue it is due to be ${fate}.${late}`;
}

/** For a message that is still in a queue, ready or unacknowledged. */
export function whyWaiting(world: World, queue: Queue, message: Published, findMessage: FindMessage): Cause {
  const heldUp = queue.heldUp.get(message.message);
  if (heldUp) return whyHeldUp(world, queue, heldUp);
  const held = queue.held.get(message.message);
  if (held) {
    const channels = world.connections.get(world.programs.get(held.program)?.connection)?.channels.values() ?? [];
    const channel = [...channels].find((each) => each.held.has(copyKey({ ...held, queue: queue.declared.queue })));
    const holder = code(world.programs.get(held.program)?.label ?? "a client");
    const text = `It has been delivered to ${holder}, which has not acknowledged it yet. ${code(queue.declared.queue)} keeps it until then, and takes it back if that channel closes.`;
    return (channel && whyAcksWait(channel)) ?? { id: "unacked", title: "It awaits an acknowledgement", message: text };
  }
  const cause = whyBacklog(world, queue);
  if (queue.declared.queueType === "stream") return cause;
  return {
    ...cause,
    message: `${cause.message} ${placeInLine(queue, message.message)}${expiry(queue, message, findMessage)}`,
  };
}

/** For a message that was delivered after a later one from the same queue. */
export function whyOvertaken(message: Published, later: Published, wasRequeued: boolean): Cause {
  const [own, other] = [message, later].map(({ properties }) => properties.priority ?? 0) as [number, number];
  const why =
    wasRequeued || other <= own
      ? "This one had been handed out and came back to the queue, and others had gone on meanwhile. A requeue breaks the order."
      : `That has the higher priority, ${other} against ${own}.`;
  return {
    id: "overtaken",
    title: "It was overtaken",
    message: `#${later.message} was published later, and delivered first. ${why}`,
  };
}

/** For a message that a quorum queue delivers while one of higher priority waits in it. */
export function whyPriorityWaits(queue: Queue, served: Published, findMessage: FindMessage): Cause | undefined {
  const own = served.properties.priority ?? 0;
  if (own >= QUORUM_PRIORITY.highest) return undefined;
  const waiting = queue.front.find(({ message }) => (findMessage(message)?.properties.priority ?? 0) > own);
  if (!waiting) return undefined;
  const { properties, source } = findMessage(waiting.message)!;
  const isSameLevel = own >= QUORUM_PRIORITY.high || properties.priority! < QUORUM_PRIORITY.high;
  const rule = isSameLevel
    ? "Within a level, messages leave in order of arrival."
    : "It delivers one normal message after every two high ones, so that none starves.";
  const unset = served.properties.priority === undefined ? " In 4.3, a message without a priority counts as 4." : "";
  return {
    id: "quorum-priorities",
    title: "A quorum queue has two priorities",
    message: `A message of priority ${properties.priority} waited in ${code(queue.declared.queue)} while a less urgent one was delivered. In RabbitMQ 4.2 a quorum queue has only two levels: 0 to 4 is normal, and 5 and above is high. ${rule}${unset} For a strict order, use a classic queue with \`x-max-priority\`.`,
    sources: [source, queue.declared.source],
  };
}

/** For an urgent message that reaches a consumer behind less urgent ones. Undefined if the consumer has a limit. */
export function whyNotFirst(world: World, consumerId: number | undefined): Cause | undefined {
  const consumer = world.consumers.get(consumerId);
  if (!consumer || !isUnlimited(consumer)) return undefined;
  const { added, channel } = consumer;
  return {
    id: "priority-needs-prefetch",
    title: "Priorities have no effect on this consumer",
    message: `An urgent message came after less urgent ones, because ${code(added.queue)} had already sent those to the consumer. A queue can sort only what still waits in it. ${added.autoAck ? "Turn auto-ack off, and set" : "Set"} a small prefetch limit.${example(channel.connection.library, "prefetch")}`,
    sources: [added.source],
  };
}
