import { formatNumber, plural } from "../../text/quantities";
import { findExchange, type Consumer, type Program, type Queue, type World } from "../world";
import type { Cause } from "./cause";
import { whyEmpty } from "./empty";
import { whyOutOfReach } from "./outages";
import { activeConsumerOf, isUnlimited, nameOf, priorityOf, whyFull } from "./room";
import { code, example } from "./wording";

export function takesEverything(hoarder: Consumer, happened: string): Cause {
  const { added, channel } = hoarder;
  const cure = added.autoAck
    ? "Under auto-ack the broker hands a consumer every message at once, whatever its prefetch, and forgets them. Acknowledge each message after its work, and set a prefetch limit."
    : "With no prefetch limit the broker hands a consumer every message it can, at once. They count as unacked, not ready, and are out of other consumers' reach. Set a prefetch limit before you consume.";
  return {
    id: "no-prefetch",
    title: "One consumer takes all the work",
    message: `${happened} ${cure}${example(channel.connection.library, "prefetch")}`,
    sources: [added.source],
  };
}

function whyStreamIsSilent({ declared, ready }: Queue, { added, received }: Consumer): Cause {
  const name = code(declared.queue);
  const { "x-stream-offset": offset = "next", "x-stream-filter": filter } = added.arguments;
  const sources = [added.source];
  if (received > 0)
    return {
      id: "drained",
      title: "It has read to the end",
      message: `It has read all of ${name} from where it began.`,
    };
  if (filter !== undefined && offset !== "next") {
    const text = `None of the ${plural(ready, "message")} in ${name} has the filter value ${code(JSON.stringify(filter))} in its header \`x-stream-filter-value\`.`;
    return { id: "stream-offset", title: "The stream's filter matches nothing", message: text, sources };
  }
  const noPlace =
    typeof offset === "number"
      ? "A plain number is an offset, counted from 0, and never a time. To begin at a time, send a timestamp in seconds, or an age such as `60s`."
      : "No message lies there, and text that names no place counts as `next`.";
  const start =
    offset === "next"
      ? "Unless it says otherwise, a reader begins at `next`, after all that is there."
      : `It asked to begin at ${code(JSON.stringify(offset))}. ${noPlace}`;
  return {
    id: "stream-offset",
    title: "The reader began at the stream's end",
    message: `${name} holds ${plural(ready, "message")}, and this consumer got none. ${start} To read from the start, give the consumer the argument \`x-stream-offset\` with the value \`first\`.`,
    sources,
  };
}

/** Another consumer of the queue gets the messages. */
function whyPassedOver(world: World, queue: Queue, consumer: Consumer): Cause | undefined {
  const name = code(queue.declared.queue);
  const active = activeConsumerOf(queue);
  if (active && active !== consumer) {
    const text = `${name} has a single active consumer, which is ${nameOf(world, active)}. The others stand by, however busy it is, and one takes over when it goes. To share the work, declare the queue without \`x-single-active-consumer\`.`;
    return { id: "standing-by", title: "The consumer stands by", message: text, sources: [queue.declared.source] };
  }
  const others = [...queue.consumers].filter((other) => other !== consumer && other.received > 0);
  const preferred = others.find((other) => priorityOf(other) > priorityOf(consumer));
  if (preferred) {
    const text = `${nameOf(world, preferred)} has the higher consumer priority (${priorityOf(preferred)} against ${priorityOf(consumer)}), so it gets every message for which it has room.${isUnlimited(preferred) ? " It has no prefetch limit, so it always has." : ""}`;
    return {
      id: "lower-priority",
      title: "Another consumer comes first",
      message: text,
      sources: [preferred.added.source],
    };
  }
  const hoarder = others.find(
    (other) =>
      isUnlimited(other) && (other.added.autoAck && consumer.received === 0 ? other.received : other.holding) > 1,
  );
  if (!hoarder) return undefined;
  return takesEverything(
    hoarder,
    `A consumer of ${name} gets nothing, because ${nameOf(world, hoarder)} took the whole backlog of ${formatNumber(hoarder.holding || hoarder.received)}.`,
  );
}

/** Why a consumer is not being given a message now. */
export function whyIdle(world: World, queue: Queue, consumer: Consumer): Cause {
  const hindrance =
    whyOutOfReach(world, queue, consumer.channel.connection.opened.node) ?? whyFull(world, queue, consumer);
  if (hindrance) return hindrance;
  if (queue.declared.queueType === "stream" && queue.ready > 0) return whyStreamIsSilent(queue, consumer);
  const passedOver = whyPassedOver(world, queue, consumer);
  if (passedOver) return passedOver;
  if (queue.ready === 0) return whyEmpty(world, queue);
  const text = `${nameOf(world, consumer)} has room, but has not read what the broker has already sent it, so the broker waits.`;
  return { id: "not-reading", title: "The consumer is not reading", message: text, sources: [consumer.added.source] };
}

/** For different programs that divide what a fanout exchange sends, where each probably wants all of it. */
export function whyOnlySome(world: World, queue: Queue): Cause | undefined {
  const fanout = [...queue.bindings].find(
    (binding) => findExchange(world, binding)?.declared.exchangeType === "fanout",
  );
  const [first, second] = [...queue.consumers].filter(({ received }) => received > 0);
  if (!fanout || !first || !second || queue.declared.queueType === "stream") return undefined;
  return {
    id: "shared-queue",
    title: "Subscribers share one queue",
    message: `${nameOf(world, first)} and ${nameOf(world, second)} both read ${code(queue.declared.queue)}, so each gets only some of the messages. ${code(fanout.exchange)} copies a message to every queue, and a queue gives it to one consumer. If each should get them all, give each a queue of its own.`,
    sources: [first.added.source, second.added.source],
  };
}

const CLOSED_BY = {
  client: "It closed its connection.",
  error: "The broker closed its connection for an error.",
  lost: "Its connection broke without a goodbye, as when a program is killed or crashes.",
  heartbeat: "It sent no heartbeat for too long, so the broker dropped its connection.",
  forced: "An administrator closed its connection.",
  shutdown: "The broker stopped, and closed its connection. No consumer outlives its connection.",
  killed: "Its node was killed, and its connection with it. No consumer outlives its connection.",
};

/** For a program whose consumer has ended. */
export function whyGone({ stoppedBy: event }: Program): Cause | undefined {
  if (!event) return undefined;
  const said = "error" in event && event.error ? ` The broker said ${code(event.error.text)}.` : "";
  let why: string;
  if (event.type === "connection.closed") why = CLOSED_BY[event.reason];
  else if (event.type === "channel.closed")
    why = "The broker closed its channel for an error, and every consumer goes with its channel.";
  else if (event.reason === "queue-deleted")
    why = `${code(event.queue)} went away, so the broker cancelled the consumer.`;
  else why = `It ${event.reason === "cancelled" ? "cancelled its consumer" : "closed its channel"}.`;
  return {
    id: "consumer-gone",
    title: "It no longer consumes",
    message: `${why}${said} To get more, it must subscribe again.`,
    sources: [event.source],
  };
}
