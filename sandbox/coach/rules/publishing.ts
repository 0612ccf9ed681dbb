import type { EventOf } from "../../events/log-event";
import type { Note } from "../../events/note";
import { PUBLISHERS_BLOCKED } from "../../world/causes/empty";
import { whyUnrouted } from "../../world/causes/unrouted";
import { allChannels, findChannel, type Channel } from "../../world/world";
import { Recent } from "../recent";
import type { Rule } from "../rule";
import { code, quirk } from "../../world/causes/wording";

type Published = EventOf<"message.published">;

const AT_ONCE_MS = 1000;
const IDLE_MS = 15_000;
const REPUBLISHES_IN_A_LOOP = 50;

/** What a channel has done as a publisher. */
interface Sender {
  last?: Published;
  returned?: Published;
  /** The first of a run of equal messages, each sent to a queue from which the channel held one. */
  loop?: { first: Published; times: number; tag: number };
}

export const publishing: Rule = ({ world, tell, explain, retract, findMessage }) => {
  const senders = new WeakMap<Channel, Sender>();
  /** Programs that have a reason to stay: they receive, serve, or read their input. */
  const staying = new Recent<number | undefined, boolean>();

  function senderOf(channel: Channel | undefined): Sender {
    const sender = (channel && senders.get(channel)) ?? {};
    if (channel) senders.set(channel, sender);
    return sender;
  }

  function tellOfReturn(
    { connection }: Channel,
    { source }: Published,
    why: string,
    severity: Note["severity"] = "warning",
  ): void {
    const cure = quirk(connection.library, "returnsLater") || " Only a listener for returns hears of it.";
    const message = `${why} The message was \`mandatory\`, so the broker sent it back, a moment after the publish.${cure}`;
    tell({ id: "return-unheard", severity, title: "A message was returned", message, source });
  }

  function watchForLoop(event: Published, channel: Channel, sender: Sender): void {
    const queue = channel.held.values().next().value?.queue;
    if (queue === undefined || !event.queues.includes(queue) || sender.loop?.tag === channel.lastTag) return;
    const { first = event, times = 0 } = sender.loop ?? {};
    const same =
      event.at - first.at < AT_ONCE_MS &&
      event.body === first.body &&
      JSON.stringify(event.properties.headers) === JSON.stringify(first.properties.headers);
    sender.loop = { first: same ? first : event, times: same ? times + 1 : 1, tag: channel.lastTag };
    if (sender.loop.times !== REPUBLISHES_IN_A_LOOP) return;
    tell({
      id: "republish-loop",
      subject: queue,
      title: "A consumer feeds its own queue",
      message:
        `Each message from ${code(queue)} is published to it again unchanged, so it goes round for ever. Send results to ` +
        "another queue. For a retry, count the attempts in a header, and give up after a few.",
      source: event.source,
    });
  }

  return {
    "consumer.added": ({ connection }) => staying.set(world.connections.get(connection)?.opened.pid, true),
    "get.empty": ({ connection }) => staying.set(world.connections.get(connection)?.opened.pid, true),
    "process.listening": ({ pid }) => staying.set(pid, true),

    "message.published"(event) {
      const channel = findChannel(world, event);
      if (!channel || event.deadLetterOf) return;
      const sender = senderOf(channel);
      if (sender.last && event.at - sender.last.at >= IDLE_MS) retract("never-exits", channel.key);
      sender.last = event;
      if (channel.held.size > 0) watchForLoop(event, channel, sender);
    },

    "broker.alarm"({ blocked }) {
      if (blocked)
        explain(PUBLISHERS_BLOCKED, { isMendedBy: (event) => event.type === "broker.alarm" && !event.blocked });
    },

    "message.returned"(event) {
      const channel = findChannel(world, event);
      const message = findMessage(event.message);
      if (!channel || !message || channel.mode) return;
      const cause = whyUnrouted(world, message);
      // A program that listens for returns looks the same, so only a sign of a slip makes this a warning.
      const isSlip = cause.sources?.[1] !== undefined && cause.id !== "no-match";
      if (isSlip) tellOfReturn(channel, message, cause.message);
      else senderOf(channel).returned = message;
    },

    "channel.closed"(event) {
      const channel = findChannel(world, event);
      if (!channel || event.error || channel.connection.process?.signalled) return;
      const { mode } = channel;
      const { last, returned } = senderOf(channel);
      if (mode?.mode === "transaction" && mode.source && !last && channel.consumers.size + channel.lastTag === 0) {
        tell({
          id: "never-committed",
          title: "The transaction delivered nothing",
          message:
            "After `tx_select` the broker holds back every publish until `tx_commit`, and drops them all when the channel " +
            "closes. Commit before you close.",
          source: mode.source,
        });
      }
      if (returned && channel.connection.library?.quirks.returnsLater) {
        tellOfReturn(
          channel,
          returned,
          "It reached no queue.",
          event.at - returned.at < AT_ONCE_MS / 10 ? "warning" : "tip",
        );
      }
    },

    settle(now) {
      for (const channel of allChannels(world)) {
        const { last } = senderOf(channel);
        const { library, opened } = channel.connection;
        const { pid, label, at } = opened;
        if (
          !last ||
          !library?.quirks.keepsProgramRunning ||
          pid === undefined ||
          staying.get(pid) ||
          channel.lastTag > 0
        )
          continue;
        if (last.properties.replyTo || last.at - at > AT_ONCE_MS || now - last.at < IDLE_MS) continue;
        tell({
          id: "never-exits",
          severity: "tip",
          subject: channel.key,
          title: "The sender does not end",
          message: `${label} has published, and is still connected.${quirk(library, "keepsProgramRunning")}`,
          source: last.source,
        });
      }
    },
  };
};
