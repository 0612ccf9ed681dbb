import type { Broker, Connection } from "../../broker";
import { alarmedPeers, connectionsSeenBy } from "../cluster-views";
import { alarmLines } from "./cluster-commands";
import {
  EXIT,
  failure,
  patienceMs,
  sections,
  TIMEOUT,
  UsageError,
  VHOST,
  wholeNumberOption,
  type Command,
  type Commands,
  type Invocation,
} from "./command";
import { connectionPid } from "./list-commands";

/** RabbitMQ's default watermark, which the broker's own limit stands for. */
const DEFAULT_WATERMARK = 0.6;
const BYTES_IN = new Map(
  Object.entries({
    "": 1,
    kb: 1e3,
    mb: 1e6,
    gb: 1e9,
    k: 2 ** 10,
    kib: 2 ** 10,
    m: 2 ** 20,
    mib: 2 ** 20,
    g: 2 ** 30,
    gib: 2 ** 30,
  }),
);

function gigabytes(bytes: number): string {
  return `${Number((bytes / 1e9).toFixed(4))} gb`;
}

function closeAll(broker: Broker, connections: Connection[], reason: string): void {
  for (const { id } of connections) broker.closeConnection(id, reason);
}

function watermarkBytes(broker: Broker, [first = "", amount]: string[]): number {
  if (first === "absolute" && amount !== undefined) {
    const [, digits, unit = "?"] = /^(\d+)([a-z]*)$/.exec(amount.toLowerCase()) ?? [];
    if (BYTES_IN.has(unit)) return Number(digits) * BYTES_IN.get(unit)!;
    throw new UsageError("Invalid units.");
  }
  if (amount === undefined && /^[\d.]+$/.test(first) && Number(first) <= 1) {
    return (Number(first) / DEFAULT_WATERMARK) * broker.limits.memoryBytes;
  }
  throw new UsageError("The threshold should be a fraction between 0.0 and 1.0");
}

function resetCommand(verb: string): Command {
  return {
    usage: "",
    summary: "Erases the node's data, and takes it out of its cluster; the node must be stopped",
    arity: [0, 0],
    needs: "stopped",
    run({ node, say }) {
      say(`${verb} node ${node.name} ...`);
      node.reset();
    },
  };
}

const halt: Command = {
  usage: TIMEOUT,
  summary: "Stops the node, and ends its process",
  arity: [0, 0],
  needs: "anything",
  run({ node, say }) {
    say(`Stopping and halting node ${node.name} ...`);
    node.halt();
  },
};

function awaitBoot(invocation: Invocation): void {
  const { node } = invocation;
  if (node.running) return;
  const problem = node.up ? "is waiting for a majority of its cluster" : "is not running";
  throw failure(EXIT.timeout, `RabbitMQ on node ${node.name} ${problem}`, patienceMs(invocation, 300));
}

export const NODE_COMMANDS: Commands = {
  stop_app: {
    usage: "",
    summary: "Stops RabbitMQ on the node, which keeps only what is durable",
    arity: [0, 0],
    needs: "anything",
    run({ node, say }) {
      say(`Stopping rabbit application on node ${node.name} ...`);
      node.stop();
    },
  },
  start_app: {
    usage: "",
    summary: "Starts RabbitMQ on the node",
    arity: [0, 0],
    needs: "anything",
    run(invocation) {
      invocation.say(`Starting node ${invocation.node.name} ...`);
      invocation.node.start();
      awaitBoot(invocation);
    },
  },
  stop: halt,
  shutdown: halt,
  reset: resetCommand("Resetting"),
  force_reset: resetCommand("Forcefully resetting"),
  await_startup: {
    usage: TIMEOUT,
    summary: "Waits until the node is running",
    arity: [0, 0],
    needs: "anything",
    run: awaitBoot,
  },
  version: {
    usage: "",
    summary: "Prints the version",
    arity: [0, 0],
    needs: "anything",
    run: ({ node }) => node.release.version,
  },
  ping: {
    usage: TIMEOUT,
    summary: "Checks that the node is up",
    arity: [0, 0],
    needs: "anything",
    run({ node, say }) {
      say(
        `Will ping ${node.name}. This only checks if the OS process is running and registered with epmd. Timeout: 60000 ms.`,
      );
      return "Ping succeeded";
    },
  },
  status: {
    usage: `[--unit <unit>] ${TIMEOUT}`,
    summary: "Describes the node",
    arity: [0, 0],
    run({ broker, node, say }) {
      say(`Status of node ${node.name} ...`);
      const vhosts = [...broker.vhosts.values()];
      return sections({
        Runtime: [
          "OS: none, this broker is simulated",
          `Uptime (seconds): ${Math.floor((broker.clock.now() - node.startedAtMs) / 1000)}`,
          `Is under maintenance?: ${node.draining}`,
          `RabbitMQ version: ${node.release.version}`,
          `Node name: ${node.name}`,
        ],
        Alarms: alarmLines(alarmedPeers(node)),
        Memory: [
          `Total memory used: ${gigabytes(broker.memory.usedBytes)}`,
          `Memory high watermark setting: ${gigabytes(node.memoryLimitBytes)}`,
        ],
        Totals: [
          `Connection count: ${node.connections.length}`,
          `Queue count: ${vhosts.reduce((sum, vhost) => sum + vhost.queues.size, 0)}`,
          `Virtual host count: ${vhosts.length}`,
        ],
      });
    },
  },
  set_vm_memory_high_watermark: {
    usage: "<fraction> | absolute <value>",
    summary: "Sets the memory at which publishers are blocked; 0 blocks them at once",
    arity: [1, 2],
    run({ broker, node, args, say }) {
      const bytes = watermarkBytes(broker, args);
      say(`Setting memory threshold on ${node.name} to ${args.length > 1 ? `${args[1]} bytes` : args[0]} ...`);
      // The broker's own limit protects the page, so a command cannot raise it.
      node.setMemoryLimit(Math.min(bytes, broker.limits.memoryBytes));
    },
  },

  close_connection: {
    usage: "<connection pid> <explanation>",
    summary: "Closes the connection that `list_connections pid` names",
    arity: [2, 2],
    run({ broker, node, args: [pid = "", reason = ""], say }) {
      say(`Closing connection ${pid}, reason: ${reason}...`);
      if (!/^<.+>$/.test(pid)) throw failure(EXIT.unavailable, `Error:\n{:invalid_pid_syntax, "${pid}"}`);
      closeAll(
        broker,
        connectionsSeenBy(node).filter((each) => connectionPid(each) === pid),
        reason,
      );
    },
  },
  close_all_connections: {
    usage: `${VHOST} [--limit <limit>] [--global] [--per-connection-delay <delay>] <explanation>`,
    summary: "Closes every connection to a virtual host",
    arity: [1, 1],
    run(invocation) {
      const {
        broker,
        node,
        args: [reason = ""],
        options,
        vhost,
        say,
      } = invocation;
      const [limit, everywhere] = [wholeNumberOption(invocation, "limit"), options.has("global")];
      const scope = everywhere ? `to node ${node.name} (across all vhosts)` : `in vhost ${vhost}`;
      say(`Closing ${limit || "all"} connections ${scope}, reason: ${reason}...`);
      const connections = node.connections
        .filter((connection) => everywhere || connection.vhost.name === vhost)
        .slice(0, limit || undefined);
      closeAll(broker, connections, reason);
      return `Closed ${connections.length} connections`;
    },
  },
  close_all_user_connections: {
    usage: "<username> <explanation>",
    summary: "Closes every connection of a user",
    arity: [2, 2],
    run({ broker, node, args: [name, reason = ""], say }) {
      say(`Closing connections of user ${name}, reason: ${reason}...`);
      closeAll(
        broker,
        connectionsSeenBy(node).filter(({ user }) => user.name === name),
        reason,
      );
    },
  },
};
