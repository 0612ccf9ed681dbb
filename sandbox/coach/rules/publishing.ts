import type { EventOf } from "../../events/log-event";
import { allChannels, findChannel, libraryOf, type Channel } from "../../world/world";
import { Recent } from "../recent";
import type { Rule } from "../rule";
import { code, example, quirk } from "../wording";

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

export const publishing: Rule = ({ world, tell, retract }) => {
  const senders = new WeakMap<Channel, Sender>();
  /** Programs that have a reason to stay: they receive, serve, or read their input. */
  const staying = new Recent<number | undefined, boolean>();

  function senderOf(channel: Channel | undefined): Sender {
    const sender = (channel && senders.get(channel)) ?? {};
    if (channel) senders.set(channel, sender);
    return sender;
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

    "message.returned"(event) {
      const sender = senderOf(findChannel(world, event));
      sender.returned = sender.last;
    },

    "message.confirmed"(event) {
      if (event.accepted) return;
      tell({
        id: "publish-nacked",
        severity: "tip",
        title: "The broker refused a message",
        message:
          "The broker answered a publish with a nack, as a full queue with `x-overflow` set to `reject-publish` does. The " +
          "message is lost unless the program checks each confirm, and sends it again later or reports it." +
          example(libraryOf(world, event), "catchNack"),
        source: senderOf(findChannel(world, event)).last?.source,
      });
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
      if (
        returned &&
        !mode &&
        channel.connection.library?.quirks.returnsLater &&
        event.at - returned.at < AT_ONCE_MS / 10
      ) {
        tell({
          id: "return-unheard",
          title: "A returned message went unnoticed",
          message:
            "This `mandatory` message reached no queue, so the broker sent it back." +
            quirk(channel.connection.library, "returnsLater"),
          source: returned.source,
        });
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
