import type { NodeStatus } from "../events/broker-events";
import type { EventOf, LogEvent } from "../events/log-event";
import { findChannel, findQueue, type Queue, type World } from "./world";

const MAX_IN_TRANSIT = 200;

/** `node2` for `rabbit@node2`. */
export function shortName(node: string): string {
  return node.replace(/^rabbit@/, "");
}

export function isAnswering({ state, paused }: NodeStatus): boolean {
  return state === "running" && !paused;
}

function isCut({ cluster }: World, a: string, b: string): boolean {
  return cluster?.cuts.some((pair) => a !== b && pair.includes(a) && pair.includes(b)) ?? false;
}

/** Those of `among` that a node can talk to, itself included. */
export function reachedFrom(world: World, node: string, among: string[]): string[] {
  const answers = (name: string): boolean =>
    world.cluster?.nodes.some((each) => each.name === name && isAnswering(each)) ?? true;
  return answers(node) ? among.filter((other) => answers(other) && !isCut(world, node, other)) : [];
}

/** The nodes, in groups that no cut divides. */
export function sidesOf(world: World): NodeStatus[][] {
  const sides: NodeStatus[][] = [];
  for (const node of world.cluster?.nodes ?? []) {
    const side = sides.find((others) => others.every(({ name }) => !isCut(world, name, node.name)));
    if (side) side.push(node);
    else sides.push([node]);
  }
  return sides;
}

export function holdUp(queue: Queue, event: EventOf<"message.waiting" | "message.delayed">): void {
  if (queue.heldUp.size < MAX_IN_TRANSIT) queue.heldUp.set(event.message, event);
}

/** Applies an event about nodes, or about what waits for them. False for any other event. */
export function changeCluster(world: World, event: LogEvent): boolean {
  switch (event.type) {
    case "cluster.changed":
      world.cluster = event;
      return true;
    case "queue.placed":
      Object.assign(findQueue(world, event) ?? {}, { placement: event.placement });
      return true;
    case "message.waiting": {
      const queue = findQueue(world, event);
      if (queue) holdUp(queue, event);
      return true;
    }
    case "channel.waiting":
    case "channel.resumed":
      Object.assign(findChannel(world, event) ?? {}, { waiting: event.type === "channel.waiting" ? event : undefined });
      return true;
    default:
      return false;
  }
}
