import type { EventOf, LogEvent } from "../../events/log-event";
import { whyHeldUp, whyUnanswered } from "../../world/causes/outages";
import { code } from "../../world/causes/wording";
import { isAnswering, shortName } from "../../world/cluster";
import { allChannels, findQueue, type Connection } from "../../world/world";
import { Recent } from "../recent";
import type { Rule } from "../rule";

/** Longer than an election takes. */
const PATIENCE_MS = 5000;

function isWhole(event: LogEvent): boolean {
  return event.type === "cluster.changed" && event.cuts.length === 0 && event.nodes.every(isAnswering);
}

export const cluster: Rule = ({ world, tell, explain, findMessage }) => {
  /** By program, the connection that went with its node, until the program has made another. */
  const orphans = new Recent<number | undefined, Connection | undefined>();

  function judgeMembers(
    { queue, source }: EventOf<"queue.declared">,
    members: number,
    stillHolds: () => boolean,
  ): void {
    const nodes = world.cluster?.nodes.length ?? 1;
    if (members > 2 || nodes === 1) return;
    const why = members === 1 ? "One member is no copy at all" : "A majority of two is both of them";
    tell({
      id: "too-few-members",
      severity: "tip",
      subject: queue,
      title: "The queue cannot lose a node",
      message: `${code(queue)} has ${members} of the cluster's ${nodes} nodes as members. ${why}, so it stops when any member does. Three members can lose one. A queue gets no new members when nodes join: add them with \`rabbitmq-queues grow\`.`,
      source,
      stillHolds,
      isMendedBy: (event) =>
        event.type === "queue.placed" && event.queue === queue && event.placement.members.length > 2,
    });
  }

  return {
    "connection.opened": ({ pid }) => orphans.set(pid, undefined),

    "connection.closed"({ connection, reason }) {
      const client = world.connections.get(connection);
      if (client && world.cluster && (reason === "killed" || reason === "shutdown"))
        orphans.set(client.opened.pid, client);
    },

    "process.ended"({ pid, error }) {
      const { opened, process } = orphans.get(pid) ?? {};
      const others = world.cluster?.nodes.filter((node) => isAnswering(node) && node.name !== opened?.node) ?? [];
      if (!opened || !error || process?.signalled || others.length === 0) return;
      tell({
        id: "one-address",
        subject: opened.label,
        title: "The program went down with its node",
        message: `${opened.label} was connected to ${shortName(opened.node)}, and ended when that node did, though ${others.map(({ name }) => shortName(name)).join(" and ")} still ran. A cluster does not move a connection. Catch the error, and connect again to the next of several addresses, or through a proxy.`,
        source: opened.source,
      });
    },

    "message.discarded"(event) {
      const message = event.reason === "unreachable" ? findMessage(event.message) : undefined;
      const channel = world.connections.get(message?.connection)?.channels.get(message?.channel ?? 0);
      if (!message || !channel || channel.mode) return;
      tell({
        id: "lost-between-nodes",
        subject: event.queue,
        title: "A message was lost between nodes",
        message: `A message never reached ${code(event.queue)}, because the queue was out of reach of the publisher's node. Only a publisher that uses confirms can know. Turn them on, and send again whatever is not confirmed.`,
        source: message.source,
      });
    },

    settle(now) {
      if (!world.cluster) return;
      for (const queue of [...world.vhosts.values()].flatMap(({ queues }) => [...queues.values()])) {
        const { declared, placement, heldUp } = queue;
        if (declared.queueType !== "classic")
          judgeMembers(declared, placement.members.length, () => findQueue(world, declared) !== undefined);
        const [oldest] = heldUp.values();
        if (oldest && now - oldest.at >= PATIENCE_MS)
          explain(whyHeldUp(world, queue, oldest), { subject: declared.queue, isMendedBy: isWhole });
      }
      for (const channel of allChannels(world)) {
        if (now - (channel.waiting?.at ?? now) >= PATIENCE_MS)
          explain(whyUnanswered(world, channel), { isMendedBy: isWhole });
      }
    },
  };
};
