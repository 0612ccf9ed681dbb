import type { EventOf } from "../../events/log-event";
import type { SourceLocation } from "../../events/values";
import { queueSetting } from "../../world/settings";
import {
  allChannels,
  copyKey,
  findChannel,
  findQueue,
  libraryOf,
  type Channel,
  type Consumer,
  type Delivery,
} from "../../world/world";
import { Recent } from "../recent";
import type { Advice, Rule } from "../rule";
import { autoAckOption, code, example, quirk } from "../../world/causes/wording";

/** Slow work looks the same as a missing ack, so the note waits, and is withdrawn if the ack comes after all. */
const SILENCE_MS = { severalAndNeverAcked: 10_000, otherwise: 30_000 };
const SKIPPED = "and acknowledged later ones, but left some out";
const REQUEUES_IN_A_LOOP = 5;

function unacked(channel: Channel, what: string, event: Delivery = channel.held.values().next().value!): Advice {
  const consumer = [...channel.consumers].find(({ added }) => added.consumer === event.consumer);
  const ack = example(channel.connection.library, "ack");
  const neverRan =
    consumer && channel.lastSettledAt === undefined ? quirk(channel.connection.library, "needsEventLoop") : "";
  const isStalled = consumer && consumer.added.prefetch > 1 && consumer.holding >= consumer.added.prefetch;
  const stalled = isStalled
    ? ` Its prefetch limit of ${consumer.added.prefetch} is used up, so no more will come: a batch cannot be larger than that.`
    : "";
  const fetched = event.consumer === undefined ? " A get takes a message just as a delivery does, and is no peek." : "";
  return {
    id: "unacked-forever",
    subject: event.queue,
    title: "Messages are never acknowledged",
    message:
      `${channel.connection.opened.label} took messages from ${code(event.queue)} ${what}.${stalled}${fetched} Manual acknowledgement is the default: ` +
      "the broker keeps each message as unacked, and requeues it when the channel closes, so it is delivered again. " +
      `Ack once the work is done, on every path through the code.${ack}${neverRan}`,
    source: consumer?.added.source ?? event.source,
  };
}

/** Later deliveries of the same consumer have been settled, and this one has not. */
function wasSkipped(channel: Channel, delivery: Delivery): boolean {
  return channel.consumers.size <= 1 && channel.lastTag - delivery.deliveryTag >= channel.held.size;
}

/** How a delivery ended, or at which line. */
type Settled = "by auto-ack" | SourceLocation;

function unknownTag(
  channel: Channel,
  tag: number,
  settled: Settled | undefined,
): Pick<Advice, "id" | "title" | "message"> {
  const late = "An ack has no reply, so the error surfaces at a later call; this is the line that caused it.";
  if (settled === "by auto-ack") {
    return {
      id: "ack-with-auto-ack",
      title: "An ack for an auto-ack delivery",
      message:
        `The message came with ${autoAckOption(channel.connection.library)}, so the broker had already forgotten delivery tag ${tag}, and ` +
        `closed the channel when it was acknowledged. Remove that option, or else the ack. ${late}`,
    };
  }
  if (tag === 0) {
    return {
      id: "ack-without-tag",
      title: "The ack names no message",
      message:
        `Delivery tags count from 1, and this one is 0, which is what leaving it out sends. ${late}` +
        example(channel.connection.library, "ack"),
    };
  }
  if (tag > channel.lastTag) {
    return {
      id: "ack-on-wrong-channel",
      title: "An ack on the wrong channel",
      message:
        `This channel never delivered tag ${tag}, so the broker closed it. Delivery tags count from 1 on each channel: ` +
        `acknowledge on the same channel that received the message, and never after reconnecting. ${late}`,
    };
  }
  const first = settled ? `, first at line ${settled.line}` : "";
  return {
    id: "double-ack",
    title: "A message is acknowledged twice",
    message:
      `Delivery tag ${tag} was settled twice${first}. A delivery can be acked, nacked or rejected only once, so the ` +
      `broker closed the channel. Remove the second one; a \`finally\` block is a common place for it. An ack ` +
      `with \`multiple\` settles every earlier delivery too, finished or not. ${late}`,
  };
}

export const acknowledgements: Rule = ({ world, tell, retract, explainedSince }) => {
  const requeues = new Recent<string, number>();
  /** Queues whose note rests on silence alone, with the channel that was silent. */
  const suspected = new Map<string, { channel: Channel; skipped?: Delivery }>();
  /** Channels that closed with messages in hand, until it is known how their program ended. */
  const abandoned = new Recent<number | undefined, Channel | undefined>();
  /** Programs whose ack never left the client library, which another note explains. */
  const triedToAck = new Recent<number, boolean>();

  const settled = new WeakMap<Channel, Recent<number, Settled>>();

  const isStream = (delivery: Delivery): boolean => findQueue(world, delivery)?.declared.queueType === "stream";

  function settledOn(channel: Channel): Recent<number, Settled> {
    if (!settled.has(channel)) settled.set(channel, new Recent());
    return settled.get(channel)!;
  }

  function acquit(event: EventOf<"message.acked" | "message.requeued" | "message.discarded">): void {
    const channel = findChannel(world, event);
    const delivery = channel?.held.get(copyKey(event));
    if (channel && delivery && event.source) settledOn(channel).set(delivery.deliveryTag, event.source);
    const suspect = suspected.get(event.queue);
    if (!suspect || suspect.channel !== channel || (suspect.skipped && suspect.skipped !== delivery)) return;
    if (suspected.delete(event.queue)) retract("unacked-forever", event.queue);
  }

  return {
    "message.delivered"(event) {
      const channel = event.autoAck ? findChannel(world, event) : undefined;
      if (channel) settledOn(channel).set(event.deliveryTag, "by auto-ack");
    },
    "message.acked": acquit,
    "message.discarded"(event) {
      acquit(event);
      // The queue has ended the loop, and the loss has a note of its own.
      if (event.reason === "delivery_limit") retract("requeue-loop", event.queue);
    },

    "message.requeued"(event) {
      if (event.reason === "channel-closed") return;
      acquit(event);
      const times = (requeues.get(copyKey(event)) ?? 0) + 1;
      requeues.set(copyKey(event), times);
      const queue = findQueue(world, event);
      if (times !== REQUEUES_IN_A_LOOP || !queue || queueSetting(queue, "delivery-limit") !== undefined) return;
      const reject = example(libraryOf(world, event), "reject");
      tell({
        id: "requeue-loop",
        subject: event.queue,
        title: "A poison message is going round in a loop",
        message:
          `One message has been requeued to ${code(event.queue)} ${times} times. A nack carries only the delivery tag, so ` +
          "a changed header never reaches the broker: the original is requeued at the front, and blocks the rest. Reject " +
          "it to a dead-letter exchange, or republish a copy with a new count." +
          (queue.declared.queueType === "quorum"
            ? " After 20 returns this quorum queue drops it."
            : " A quorum queue's delivery limit ends such a loop too.") +
          reject,
        source: event.source,
      });
    },

    "channel.closed"(event) {
      const channel = findChannel(world, event);
      if (!channel) return;
      const [, tag] = /unknown delivery tag (\d+)/.exec(event.error?.text ?? "") ?? [];
      if (tag)
        return tell({
          ...unknownTag(channel, Number(tag), settledOn(channel).get(Number(tag))),
          severity: "error",
          source: event.source,
        });
      const oldest = channel.held.values().next().value;
      if (!event.error && oldest && !isStream(oldest)) abandoned.set(channel.connection.opened.pid, channel);
    },

    "connection.closed"({ connection, reason }) {
      const client = world.connections.get(connection);
      const channel = abandoned.get(client?.opened.pid);
      if (!channel || channel.connection !== client) return;
      // The broker ended it, so the program never had the chance.
      if (reason !== "client" && reason !== "lost") abandoned.set(client.opened.pid, undefined);
      if (reason !== "client" || client.process?.signalled) return;
      if (channel.lastSettledAt === undefined) tell(unacked(channel, "and disconnected without acknowledging any"));
      else if (wasSkipped(channel, channel.held.values().next().value!)) tell(unacked(channel, SKIPPED));
    },

    "process.unsent"({ pid, method }) {
      const held = abandoned.get(pid)?.held.values().next().value;
      if (!/ack|reject/.test(method)) return;
      if (held) retract("unacked-forever", held.queue);
      triedToAck.set(pid, true);
    },

    "process.ended"({ pid, exitCode, error }) {
      const channel = abandoned.get(pid);
      if (!channel || world.processes.get(pid)?.signalled) return;
      const event = channel.held.values().next().value!;
      if (exitCode === 0 && !triedToAck.get(pid) && channel.lastSettledAt === undefined)
        tell(unacked(channel, "and ended without acknowledging any"));
      if (!error) return;
      // It did try to acknowledge, but had closed the channel by then.
      if (/IllegalOperationError|WrongStateError/.test(error.name)) return retract("unacked-forever", event.queue);
      if (!event.redelivered && explainedSince(event.at)) return;
      tell({
        id: "crash-loop",
        subject: event.queue,
        title: "The same message may crash every run",
        message:
          `${channel.connection.opened.label} crashed while it held a message${event.redelivered ? " that had been delivered before" : ""}. An unacknowledged ` +
          `message returns to ${code(event.queue)}, so the next run meets it again. If the message is at fault, catch the ` +
          "error and reject it without requeueing.",
        source: error.source,
      });
    },

    settle(now) {
      for (const channel of allChannels(world)) {
        // One consumer's acks say nothing of another's on the same channel.
        const judged = new Set<Consumer | undefined>();
        for (const event of channel.held.values()) {
          const consumer = world.consumers.get(event.consumer);
          if (judged.has(consumer)) continue;
          judged.add(consumer);
          if (isStream(event)) continue;
          const { lastSettledAt } = consumer ?? channel;
          const hoards = lastSettledAt === undefined && (consumer?.holding ?? channel.held.size) > 1;
          const isSkipped = wasSkipped(channel, event);
          const silentMs = now - Math.max(event.at, isSkipped ? 0 : (lastSettledAt ?? 0));
          if (silentMs < (hoards ? SILENCE_MS.severalAndNeverAcked : SILENCE_MS.otherwise)) continue;
          suspected.set(event.queue, { channel, skipped: isSkipped ? event : undefined });
          tell(unacked(channel, isSkipped ? SKIPPED : "a while ago, and has not acknowledged them", event));
        }
      }
    },
  };
};
