// What an operator does to the groups of quorum queues and streams. Each change needs the queue to be working.

import type { Broker } from "../broker";
import type { Queue } from "../queues/queue";
import type { Node } from "./node";

function change(queue: Queue, work: () => void): void {
  queue.vhost.context.round(() => {
    work();
    queue.reviewPlacement();
    queue.review();
  });
}

export function addMember(queue: Queue, node: Node): void {
  if (!queue.group.members.includes(node)) change(queue, () => queue.group.add(node));
}

export function removeMember(queue: Queue, node: Node): void {
  change(queue, () => queue.group.remove(node));
}

/** Moves leaders until no node has two more than another that could take one. Returns how many each node then has. */
export function rebalance({ nodes }: Broker, queues: Queue[]): Map<Node, number> {
  const counts = new Map(nodes.filter(({ serving }) => serving).map((node) => [node, 0]));
  const count = (node: Node): number => counts.get(node) ?? 0;
  const working = queues.filter(({ group }) => group.working);
  for (const { group } of working) counts.set(group.leader, count(group.leader) + 1);
  for (const queue of working) {
    const { leader } = queue.group;
    const [heir] = queue.group
      .successors()
      .filter(({ serving }) => serving)
      .sort((a, b) => count(a) - count(b));
    if (!heir || count(heir) + 1 >= count(leader)) continue;
    counts.set(leader, count(leader) - 1).set(heir, count(heir) + 1);
    change(queue, () => queue.group.elect(heir));
  }
  return counts;
}

/** The replicated queues that would have no majority without the node. */
export function dependOn(node: Node): Queue[] {
  return node.broker
    .queues()
    .filter(({ type, group }) => type !== "classic" && group.members.includes(node))
    .filter(({ group }) => group.reachedBy(node).length <= group.majority);
}
