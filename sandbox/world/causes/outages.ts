// What follows when nodes of a cluster are down, or cannot reach each other.

import type { EventOf } from "../../events/log-event";
import { formatDuration } from "../../text/quantities";
import { reachedFrom, shortName } from "../cluster";
import type { Channel, Queue, World } from "../world";
import type { Cause } from "./cause";
import { code } from "./wording";

/** Such as "1 of 3 members can be reached". */
export function reachOf(world: World, { placement, declared }: Queue, node: string): string {
  if (declared.queueType === "classic") return `its home, ${shortName(placement.leader)}, cannot be reached`;
  return `${reachedFrom(world, node, placement.members).length} of ${placement.members.length} members can be reached`;
}

function fromNode(world: World, queue: Queue, node: string): string {
  return `From ${shortName(node)}, ${reachOf(world, queue, node)}.`;
}

/** Undefined if a client of this node can use the queue. */
export function whyOutOfReach(world: World, queue: Queue, node: string): Cause | undefined {
  if (!world.cluster) return undefined;
  const { leader, members, working } = queue.placement;
  const reached = reachedFrom(world, node, members);
  if (working && reached.includes(leader)) return undefined;
  const name = code(queue.declared.queue);
  const sources = [queue.declared.source];
  const from = fromNode(world, queue, node);
  if (queue.declared.queueType === "classic") {
    return {
      id: "classic-home-down",
      title: "The queue's only node is out of reach",
      message: `${name} is a classic queue, so it lives on one node, however many the cluster has. ${from} Nothing goes in or out until that node is back. To carry on without it, declare a quorum queue.`,
      sources,
    };
  }
  if (reached.length * 2 > members.length) {
    return {
      id: "election",
      title: "The queue is choosing a leader",
      message: `${name} has lost its leader. ${from} That is a majority, so they will elect another, and then carry on.`,
    };
  }
  return {
    id: "no-majority",
    title: "The queue has no majority",
    message: `${from} ${name} needs ${Math.floor(members.length / 2) + 1} to store, confirm or deliver anything, so it waits, and loses nothing that it has confirmed. Start the nodes that are down, or connect to the side that has the majority.`,
    sources,
  };
}

/** For a message that is on its way to a queue, or that the queue holds back. */
export function whyHeldUp(world: World, queue: Queue, event: EventOf<"message.waiting" | "message.delayed">): Cause {
  if (event.type === "message.delayed") {
    const text = `It was returned to ${code(event.queue)}, whose delayed retry holds it back for ${formatDuration(event.dueAt - event.at)} before the next try.`;
    return { id: "delayed-retry", title: "It waits for its next try", message: text, sources: [queue.declared.source] };
  }
  const cause = whyOutOfReach(world, queue, event.node);
  return {
    id: "not-confirmed",
    title: "It is not confirmed",
    ...cause,
    message: `Not confirmed: ${reachOf(world, queue, event.node)}. ${cause?.message.replace(`${fromNode(world, queue, event.node)} `, "") ?? "It is on its way to the leader."}`,
  };
}

/** For a channel whose method waits for other nodes. */
export function whyUnanswered(world: World, { waiting, connection }: Channel): Cause | undefined {
  if (!waiting) return undefined;
  const nodes = world.cluster?.nodes.map(({ name }) => name) ?? [];
  const { node, vhost } = connection.opened;
  const queue = world.vhosts.get(vhost)?.queues.get(waiting.queue ?? "");
  const cause = queue && whyOutOfReach(world, queue, node);
  const asked = `Its ${code(waiting.method)} has no answer yet.`;
  if (cause) return { ...cause, message: `${asked} ${cause.message}`, sources: [waiting.source] };
  return {
    id: "no-majority",
    title: "The cluster has no majority",
    message: `${asked} Every node keeps the list of queues, exchanges and bindings, and a change to it needs a majority of them. ${shortName(node)} reaches ${reachedFrom(world, node, nodes).length} of ${nodes.length}.`,
    sources: [waiting.source],
  };
}
