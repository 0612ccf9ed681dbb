import { hashedPartOf } from "../settings";
import { findExchange, libraryOf, vhostIn, type Exchange, type Published, type Queue, type World } from "../world";
import type { Cause } from "./cause";
import { matches, nearMiss } from "./near-misses";
import { inOtherVhost, NOTHING_IS_STORED, whyUnrouted } from "./unrouted";
import { code, example, isSlipFor } from "./wording";

/** Fewer messages than this may have one key by chance. */
const SUSPICIOUSLY_ALIKE = 5;

export const PUBLISHERS_BLOCKED: Cause = {
  id: "publishers-blocked",
  title: "Publishers are blocked",
  message:
    "The broker has raised a resource alarm, and reads nothing from any connection that publishes. A publish then hangs, with no error, until consumers have made room or the limit is raised.",
};

/** Another queue, where messages lie that look meant for this one. */
function whyElsewhere(world: World, { declared, consumers }: Queue): Cause | undefined {
  const reads = consumers.values().next().value?.added.source;
  for (const [vhost, { queues, exchanges }] of world.vhosts) {
    for (const [name, other] of queues) {
      if (other.ready === 0 || other.consumers.size > 0) continue;
      const sent = exchanges.get("")?.last;
      const sources = [reads, sent?.routingKey === name ? sent.source : other.declared.source];
      if (vhost !== declared.vhost && name === declared.queue)
        return inOtherVhost(`the queue ${code(name)}`, declared.vhost, vhost, sources);
      if (vhost !== declared.vhost || !isSlipFor(declared.queue, name)) continue;
      return {
        id: "queue-name-mismatch",
        title: "Two queues have nearly the same name",
        message: `A consumer waits on the empty queue ${code(declared.queue)}, while messages wait in ${code(name)} with no consumer. Names must match exactly, and declaring a misspelt one makes a second queue. Either program may have the slip.`,
        sources,
      };
    }
  }
  return undefined;
}

function whyHashedElsewhere(exchange: Exchange, message: Published): Cause {
  const { part, value } = hashedPartOf(exchange, message);
  const rule = `${code(exchange.declared.exchange)} does not deal messages out in turn. It picks one queue by a hash of the ${part}, so equal values always reach the same queue.`;
  if (exchange.hashedAlike < SUSPICIOUSLY_ALIKE)
    return { id: "hashed-elsewhere", title: "No message has hashed to this queue", message: rule };
  const had =
    value === undefined ? "had none" : `all had ${code(typeof value === "string" ? value : JSON.stringify(value))}`;
  return {
    id: "one-hash-key",
    title: "Every message hashes to one queue",
    message: `${rule} The last ${exchange.hashedAlike} messages ${had}. Give it a value that varies, such as a customer's id.`,
    sources: [message.source],
  };
}

/** The last message to leave went to a `basic.get`, which removed it unseen by the consumers, or still holds it. */
function whyFetched({ declared, fetched, held }: Queue): Cause | undefined {
  if (!fetched || !(fetched.autoAck || held.has(fetched.message))) return undefined;
  const fate = fetched.autoAck
    ? "With auto-ack, that removed it for good."
    : "It stays unacked, out of every consumer's reach, until it is settled or that channel closes.";
  return {
    id: "get-is-no-peek",
    title: "A get took the message",
    message: `A get took the last message of ${code(declared.queue)}, just as a delivery would. ${fate} To look at a message and leave it, get it without auto-ack, and reject it with requeue.`,
    sources: [fetched.source],
  };
}

function whyOnOtherBroker(
  { otherBroker, containers, cluster }: World,
  { declared, consumers }: Queue,
): Cause | undefined {
  if (otherBroker === undefined || cluster || containers.get(otherBroker)?.state !== "running") return undefined;
  return {
    id: "two-brokers",
    title: "The programs use different brokers",
    message: `Nothing has reached ${code(declared.queue)} on this broker, and a program has connected to another, in the container ${code(otherBroker)}. Brokers share nothing unless they form a cluster, even if their queues have the same names. Compare the host and port in each program.`,
    sources: [consumers.values().next().value?.channel.connection.opened.source],
  };
}

function whyBindingsBringNothing(world: World, { declared, bindings }: Queue): Cause | undefined {
  const causes = [...bindings].flatMap((binding): Cause | [] => {
    const exchange = findExchange(world, binding);
    const message = exchange?.lastDropped ?? exchange?.last;
    if (!exchange || !message) return [];
    if (exchange.declared.exchangeType === "x-consistent-hash" && message.queues.length > 0)
      return whyHashedElsewhere(exchange, message);
    if (matches(exchange.declared.exchangeType, binding, message)) {
      return {
        id: "bound-later",
        title: "The subscriber missed earlier messages",
        message: `${code(binding.exchange)} got its last message before ${code(declared.queue)} was bound to it. Exchanges store nothing, so a queue gets only what is published afterwards.`,
        sources: [message.source],
      };
    }
    const compared =
      exchange.declared.exchangeType === "headers"
        ? "headers did not match the binding"
        : `routing key, ${code(message.routingKey)}, did not match the binding ${code(binding.key)}`;
    return (
      nearMiss(world, exchange, binding, message) ?? {
        id: message.queues.length === 0 ? "nothing-matches" : "not-for-this-queue",
        title: "No message has matched",
        message: `Nothing has reached ${code(declared.queue)}. Messages do pass through ${code(binding.exchange)}, but the last one's ${compared}.${message.queues.length === 0 ? ` ${NOTHING_IS_STORED}` : ""}`,
        sources: [binding.source, message.source],
      }
    );
  });
  return causes.find(({ id }) => id !== "not-for-this-queue") ?? causes[0];
}

/** A message that was dropped by an exchange to which the queue is not bound. */
function whyDroppedNearby(world: World, { declared, bindings }: Queue): Cause | undefined {
  for (const [name, { lastDropped }] of vhostIn(world, declared.vhost).exchanges) {
    if (!lastDropped || lastDropped.deadLetterOf || [...bindings].some(({ exchange }) => exchange === name)) continue;
    const { routingKey, source } = lastDropped;
    if (name === "" && routingKey === declared.queue) {
      const text = `A message was sent to ${code(routingKey)} before that queue existed, and was dropped. Declare the queue in the sender too.`;
      return { id: "declared-later", title: "The message came before its queue", message: text, sources: [source] };
    }
    const cause = whyUnrouted(world, lastDropped);
    if (cause.id.endsWith("-mismatch") || (name === "" && isSlipFor(routingKey, declared.queue))) return cause;
    const [bound] = bindings;
    if (cause.id !== "no-bindings" && !(name === "" && bound?.key === routingKey)) continue;
    const here = bound ? `is bound to ${code(bound.exchange)}` : "has no binding";
    return {
      id: "queue-not-bound",
      title: "The queue is not bound to the exchange",
      message: `A message to ${name === "" ? "the default exchange" : code(name)} reached no queue, and ${code(declared.queue)} ${here}. ${NOTHING_IS_STORED} Bind the queue to the exchange that the sender uses.${example(libraryOf(world, declared), "bind")}`,
      sources: [bound?.source ?? declared.source, source],
    };
  }
  return undefined;
}

/** For a queue with no message ready. */
export function whyEmpty(world: World, queue: Queue): Cause {
  const name = code(queue.declared.queue);
  if (world.blocked) return PUBLISHERS_BLOCKED;
  if (queue.received > 0) {
    const lost = queue.lastLoss ? ` The last that left it unprocessed was #${queue.lastLoss.message}.` : "";
    return (
      whyFetched(queue) ?? {
        id: "drained",
        title: "The queue is empty",
        message: `Every message that reached ${name} has been taken.${lost}`,
      }
    );
  }
  const ways = Array.from(queue.bindings, ({ exchange }) => code(exchange));
  return (
    whyElsewhere(world, queue) ??
    whyBindingsBringNothing(world, queue) ??
    whyDroppedNearby(world, queue) ??
    whyOnOtherBroker(world, queue) ?? {
      id: "nothing-sent",
      title: "Nothing has been sent",
      message: `Nothing has been published to ${[...new Set(ways), `the default exchange with the key ${name}`].join(", or to ")}.`,
    }
  );
}
