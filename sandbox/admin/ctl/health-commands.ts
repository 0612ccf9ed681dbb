// The health checks of rabbitmq-diagnostics.

import type { Node } from "../../broker";
import { alarmedPeers } from "../cluster-views";
import { alarmLines } from "./cluster-commands";
import { type Command, CommandError, type Commands, EXIT, failure, TIMEOUT } from "./command";

function alarmCheck(summary: string, scope: string, alarmed: (node: Node) => Node[]): Command {
  return {
    usage: TIMEOUT,
    summary,
    arity: [0, 0],
    run({ node, say }) {
      say(`Asking node ${node.name} to report any local resource alarms ...`);
      if (alarmed(node).length > 0) throw new CommandError(EXIT.unavailable, alarmLines(alarmed(node)).join("\n"));
      return `Node ${node.name} reported no ${scope}`;
    },
  };
}

export const HEALTH_COMMANDS: Commands = {
  check_running: {
    usage: TIMEOUT,
    summary: "Fails unless RabbitMQ has booted on the node",
    arity: [0, 0],
    needs: "anything",
    run({ node, say }) {
      say(`Checking if RabbitMQ is running on node ${node.name} ...`);
      if (node.running) return `RabbitMQ on node ${node.name} is fully booted and running`;
      throw failure(
        EXIT.unavailable,
        `RabbitMQ on node ${node.name} is not running or has not fully booted yet (check with is_booting)`,
      );
    },
  },
  check_port_connectivity: {
    usage: TIMEOUT,
    summary: "Fails unless the node takes clients",
    arity: [0, 0],
    run({ node, say }) {
      say(`Testing TCP connections to all active listeners on node ${node.name} using hostname resolution ...`);
      if (node.serving)
        return `Successfully connected to ports 5672, 25672 on node ${node.name} (using node hostname resolution)`;
      const listener = "Interface: [::], port: 5672, protocol: amqp, purpose: AMQP 0-9-1 and AMQP 1.0";
      throw failure(
        EXIT.unavailable,
        `Connection to ports of the following listeners on node ${node.name} failed: \n${listener}`,
      );
    },
  },
  check_alarms: alarmCheck("Fails if any node has an alarm", "alarms, local or clusterwide", alarmedPeers),
  check_local_alarms: alarmCheck("Fails if this node has an alarm", "local alarms", (node) =>
    node.alarm ? [node] : [],
  ),
};
