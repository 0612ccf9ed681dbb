// The cluster as one of its nodes sees it.

import { type Connection, dependOn, describe, type Node, type Queue } from "../broker";

export const names = (nodes: readonly Node[]): string[] => nodes.map(({ name }) => name);

export function runningPeers(node: Node): Node[] {
  return node.broker.network.reachable(node).filter(({ running }) => running);
}

export function alarmedPeers(node: Node): Node[] {
  return runningPeers(node).filter(({ alarm }) => alarm);
}

export function connectionsSeenBy(node: Node): Connection[] {
  const peers = runningPeers(node);
  return [...node.broker.connections.values()].filter((connection) => peers.includes(connection.node));
}

/** A leader answers for its queue even when it has no majority. */
export function isOnline({ group }: Queue, from: Node): boolean {
  return group.takesPart(group.leader) && group.contactWith(from) === "open";
}

/** What would have no majority if the node stopped, by the names that RabbitMQ gives. */
export function wouldBeUnavailable(node: Node): string[] {
  const { broker } = node;
  const isNeeded = runningPeers(node).length <= Math.floor(broker.nodes.length / 2) + 1;
  const hasStreams = broker.queues().some(({ type }) => type === "stream");
  const components = [...(hasStreams ? ["rabbit_stream_coordinator"] : []), "rabbitmq_metadata"];
  return [...dependOn(node).map(describe), ...(isNeeded ? components : [])];
}
