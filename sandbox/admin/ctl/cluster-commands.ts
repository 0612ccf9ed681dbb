import type { Node } from "../../broker";
import { alarmedPeers, names, runningPeers } from "../cluster-views";
import {
  CommandError,
  type Commands,
  EXIT,
  failure,
  type Invocation,
  patienceMs,
  requireMajority,
  sections,
  TIMEOUT,
  UsageError,
} from "./command";
import { findNode, fullName } from "./target";

const JOIN_FAILED = "{:aborted_feature_flags_compat_check, {:error, {:erpc, :noconnection}}}";

export function alarmLines(nodes: Node[]): string[] {
  return nodes.length > 0 ? nodes.map(({ name }) => `Memory alarm on node ${name}`) : ["(none)"];
}

const maintenance = ({ draining }: Node): string => (draining ? "marked for maintenance" : "not under maintenance");

function clusterStatus({ broker, node, say }: Invocation): ReturnType<Commands[string]["run"]> {
  say(`Cluster status of node ${node.name} ...`);
  const running = runningPeers(node);
  const byNode = <Value>(value: (peer: Node) => Value): Record<string, Value> =>
    Object.fromEntries(running.map((peer) => [peer.name, value(peer)]));
  return {
    text: sections({
      Basics: [`Cluster name: ${broker.clusterName}`],
      "Disk Nodes": names(broker.nodes).sort(),
      "Running Nodes": names(running).sort(),
      Versions: running.map(({ name, release }) => `${name}: RabbitMQ ${release.version}, simulated`),
      "Maintenance status": running.map((peer) => `Node: ${peer.name}, status: ${maintenance(peer)}`),
      Alarms: alarmLines(alarmedPeers(node)),
      // Khepri reports none: a node that is cut off is simply not running.
      "Network Partitions": ["(none)"],
    }),
    json: {
      alarms: alarmedPeers(node).map(({ name }) => ({ node: name, type: "resource_limit", resource: "memory" })),
      running_nodes: names(running).sort(),
      versions: byNode(({ release }) => ({ rabbitmq_version: release.version, rabbitmq_name: "RabbitMQ" })),
      cluster_tags: [],
      cluster_name: broker.clusterName,
      disk_nodes: names(broker.nodes).sort(),
      ram_nodes: [],
      partitions: {},
      maintenance_status: byNode(maintenance),
    },
  };
}

function joinCluster({ node, args: [wanted = ""], say }: Invocation): void {
  const name = fullName(node, wanted);
  say(`Clustering node ${node.name} with ${name}`);
  if (name === node.name) throw failure(EXIT.software, `Error: cannot cluster node with itself: ${name}`);
  const { found, problem } = findNode(node, name, node.cookie);
  if (!found)
    throw new CommandError(EXIT.unavailable, `[error] Cannot connect to ${name}: ${problem}\nError:\n${JOIN_FAILED}`);
  if (found.broker === node.broker) return;
  if (!found.running) throw failure(EXIT.unavailable, `RabbitMQ is not running on node ${name}`);
  const limit = found.broker.limits.nodes;
  if (!found.broker.hasRoomFor(node.name))
    throw failure(EXIT.unavailable, `A simulated cluster has at most ${limit} nodes.`);
  requireMajority(found);
  node.join(found);
}

function forgetNode({ broker, node, args: [wanted = ""], options, say }: Invocation): void {
  const name = fullName(node, wanted);
  if (options.has("offline")) throw new UsageError("--offline is not supported with Khepri, the metadata store.");
  say(`Removing node ${name} from the cluster`);
  const member = broker.node(name);
  if (!member) throw failure(EXIT.unavailable, '{:not_a_cluster_node, ~c"The node selected is not in the cluster."}');
  if (runningPeers(node).includes(member)) {
    const remedy = `must be stopped with 'rabbitmqctl -n ${name} stop_app' before it can be removed`;
    throw failure(EXIT.unavailable, `RabbitMQ on node ${name} ${remedy}`);
  }
  requireMajority(node);
  member.reset();
}

export const CLUSTER_COMMANDS: Commands = {
  cluster_status: { usage: TIMEOUT, summary: "Describes the cluster", arity: [0, 0], run: clusterStatus },
  join_cluster: {
    usage: "[--disc] <existing_cluster_member>",
    summary: "Erases this node's data, and makes it a member of another node's cluster",
    arity: [1, 1],
    needs: "anything",
    run: joinCluster,
  },
  forget_cluster_node: {
    usage: "[--offline] <existing_cluster_member_node>",
    summary: "Removes a stopped node from the cluster, with the queues that only it had",
    arity: [1, 1],
    run: forgetNode,
  },
  await_online_nodes: {
    usage: `<count> ${TIMEOUT}`,
    summary: "Waits until so many nodes are running",
    arity: [1, 1],
    run(invocation) {
      const {
        node,
        args: [count = ""],
        say,
      } = invocation;
      if (!/^\d+$/.test(count)) throw new UsageError("The number of nodes must be a whole number.");
      const waitMs = patienceMs(invocation, 300);
      say(
        `Will wait for at least ${count} nodes to join the cluster of ${node.name}. Timeout: ${waitMs / 1000} seconds.`,
      );
      if (runningPeers(node).length >= Number(count)) return;
      throw failure(
        EXIT.software,
        `Error: timed out while waiting. Not enough nodes joined ${node.name}'s cluster.`,
        waitMs,
      );
    },
  },
  set_cluster_name: {
    usage: "<name>",
    summary: "Names the cluster",
    arity: [1, 1],
    run({ broker, args: [name = ""], say }) {
      say(`Setting cluster name to ${name} ...`);
      broker.clusterName = name;
    },
  },
};
