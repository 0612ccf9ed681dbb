import { applyFault, type Fault, type Node } from "../../broker";
import type { Container } from "../container";
import type { RabbitNodes } from "./nodes";

/** These go through Docker, so that it agrees with the broker about each node. */
const ON_CONTAINER: Partial<Record<Fault, (container: Container, node: Node) => unknown>> = {
  stop: (container) => container.stop(),
  kill: (container) => container.kill(),
  start: (container, node) => (container.isUp ? node.start() : container.start()),
  pause: (container) => container.setPaused(true),
  resume: (container) => container.setPaused(false),
};

/** Does something to nodes of the cluster that the event log follows. */
export function inflictFault(rabbitNodes: RabbitNodes, fault: Fault, nodes: Node[]): void {
  const act = ON_CONTAINER[fault];
  if (!act) return applyFault(rabbitNodes.watched, fault, nodes);
  for (const node of nodes) act(rabbitNodes.containerOf(node)!, node);
}
