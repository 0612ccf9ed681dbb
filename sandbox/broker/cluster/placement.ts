import { integerOf, textOf } from "../../amqp/field-table";
import { policyFor } from "../policy";
import type { Queue, QueueIdentity } from "../queues/queue";
import type { Vhost } from "../vhost";
import type { Node } from "./node";

const DEFAULT_QUORUM_SIZE = 3;
/** From this many queues on RabbitMQ stops counting them, and so do we. */
const COUNTED_QUEUES = 1000;

/** Where a new queue goes: its leader first. `local` is the node that was asked to declare it. */
export function chooseMembers(vhost: Vhost, queue: QueueIdentity, local: Node): Node[] {
  const { nodes, network } = vhost.broker;
  if (nodes.length === 1 || queue.owner) return [local];

  const policy = policyFor({ ...queue, kind: "queue" }, vhost.policies.values())?.definition ?? {};
  const setting = (name: string): unknown => {
    const field = queue.arguments.get(`x-${name}`);
    return textOf(field) ?? integerOf(field) ?? policy[name];
  };
  const sizes = {
    classic: 1,
    quorum: setting("quorum-initial-group-size") ?? DEFAULT_QUORUM_SIZE,
    stream: setting("initial-cluster-size") ?? nodes.length,
  };
  const locator = setting("queue-leader-locator") ?? setting("queue-master-locator") ?? "client-local";

  const ready = network.reachable(local).filter(({ serving }) => serving);
  const leader =
    locator === "client-local" && ready.includes(local)
      ? local
      : (leastBusy(vhost, ready, ({ group }) => [group.leader])[0] ?? local);
  const size = Math.max(1, Number(sizes[queue.type]));
  if (size === 1) return [leader];
  const others = size >= nodes.length ? nodes : leastBusy(vhost, nodes, ({ group }) => group.members);
  const byReadiness = others.toSorted((a, b) => Number(ready.includes(b)) - Number(ready.includes(a)));
  return [leader, ...byReadiness.filter((node) => node !== leader)].slice(0, size);
}

function leastBusy({ broker, queues }: Vhost, nodes: Node[], users: (queue: Queue) => Node[]): Node[] {
  if (queues.size >= COUNTED_QUEUES) {
    const start = queues.size % nodes.length;
    return [...nodes.slice(start), ...nodes.slice(0, start)];
  }
  const load = new Map<Node, number>();
  for (const queue of broker.queues()) for (const node of users(queue)) load.set(node, (load.get(node) ?? 0) + 1);
  return nodes.toSorted((a, b) => (load.get(a) ?? 0) - (load.get(b) ?? 0));
}
