import type { Broker } from "../broker";
import type { Node } from "./node";

const each =
  (act: (node: Node) => void) =>
  (_: Broker, nodes: Node[]): void =>
    nodes.forEach(act);

const EFFECTS = {
  stop: each((node) => node.halt()),
  kill: each((node) => node.kill()),
  start: each((node) => node.start()),
  pause: each((node) => node.setPaused(true)),
  resume: each((node) => node.setPaused(false)),
  drain: each((node) => node.drain()),
  revive: each((node) => node.revive()),
  isolate: each((node) => node.broker.network.partition([node])),
  partition: ({ network }: Broker, side: Node[]) => network.partition(side),
  heal: ({ network }: Broker) => network.heal(),
};

/** What can be done to a cluster from outside, and what undoes it. */
export type Fault = keyof typeof EFFECTS;

export function applyFault(broker: Broker, fault: Fault, nodes: Node[]): void {
  EFFECTS[fault](broker, nodes);
}
