// rabbitmq-upgrade: taking one node at a time out of service.

import { wouldBeUnavailable } from "../cluster-views";
import { type Commands, EXIT, failure, patienceMs, requireMajority, TIMEOUT } from "./command";

export const UPGRADE_COMMANDS: Commands = {
  drain: {
    usage: TIMEOUT,
    summary: "Closes the node's clients, refuses new ones, and hands over its quorum queues",
    arity: [0, 0],
    run({ node, say }) {
      say(`Will put node ${node.name} into maintenance mode. The node will no longer serve any client traffic!`);
      requireMajority(node);
      node.drain();
    },
  },
  revive: {
    usage: TIMEOUT,
    summary: "Undoes drain",
    arity: [0, 0],
    run({ node, say }) {
      say(
        `Will put node ${node.name} back into regular operating mode. The node will again serve client traffic and host primary queue replicas.`,
      );
      node.revive();
    },
  },
  await_online_quorum_plus_one: {
    usage: TIMEOUT,
    summary: "Waits until every queue would keep its majority without this node",
    arity: [0, 0],
    run(invocation) {
      const { broker, node, say } = invocation;
      const waitMs = patienceMs(invocation, 120);
      say(
        `Will wait for a quorum + 1 of nodes to be online for all quorum queues and streams for ${waitMs / 1000} seconds...`,
      );
      if (broker.nodes.length === 1)
        return "Target node seems to be the only one in a single node cluster, the command does not apply";
      if (wouldBeUnavailable(node).length === 0) return undefined;
      const problem =
        "time is up, no quorum + 1 online replicas came online for at least some quorum queues or streams";
      throw failure(EXIT.unavailable, problem, waitMs);
    },
  },
};
