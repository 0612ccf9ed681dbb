import { NODE_NAME, RABBITMQ_VERSION, type Broker, type Connection } from "../../broker";
import { CLUSTER_NAME } from "../views";
import { EXIT, failure, TIMEOUT, UsageError, VHOST, wholeNumberOption, type Command, type Commands } from "./command";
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

function sections(parts: Record<string, string[]>): string {
  return Object.entries(parts)
    .map(([title, lines]) => `${title}\n\n${lines.join("\n")}`)
    .join("\n\n");
}

function alarms(broker: Broker): string[] {
  return [broker.memory.alarm ? `Memory alarm on node ${NODE_NAME}` : "(none)"];
}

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
    summary: "Erases every queue, user and setting; the broker must be stopped",
    arity: [0, 0],
    needs: "stopped",
    run({ broker, say }) {
      say(`${verb} node ${NODE_NAME} ...`);
      broker.reset();
      if (broker.running) broker.stop();
    },
  };
}

export const NODE_COMMANDS: Commands = {
  stop_app: {
    usage: "",
    summary: "Stops the broker, which keeps only what is durable",
    arity: [0, 0],
    needs: "anything",
    run({ broker, say }) {
      say(`Stopping rabbit application on node ${NODE_NAME} ...`);
      if (broker.running) broker.stop();
    },
  },
  start_app: {
    usage: "",
    summary: "Starts the broker",
    arity: [0, 0],
    needs: "anything",
    run({ broker, say }) {
      say(`Starting node ${NODE_NAME} ...`);
      if (!broker.running) broker.start();
    },
  },
  reset: resetCommand("Resetting"),
  force_reset: resetCommand("Forcefully resetting"),
  await_startup: { usage: TIMEOUT, summary: "Succeeds if the broker is running", arity: [0, 0], run() {} },
  version: { usage: "", summary: "Prints the version", arity: [0, 0], needs: "anything", run: () => RABBITMQ_VERSION },
  ping: {
    usage: TIMEOUT,
    summary: "Checks that the node is up",
    arity: [0, 0],
    needs: "anything",
    run({ say }) {
      say(
        `Will ping ${NODE_NAME}. This only checks if the OS process is running and registered with epmd. Timeout: 60000 ms.`,
      );
      return "Ping succeeded";
    },
  },
  status: {
    usage: `[--unit <unit>] ${TIMEOUT}`,
    summary: "Describes the node",
    arity: [0, 0],
    run({ broker, say }) {
      say(`Status of node ${NODE_NAME} ...`);
      const vhosts = [...broker.vhosts.values()];
      return sections({
        Runtime: [
          "OS: none, this broker is simulated",
          `Uptime (seconds): ${Math.floor((broker.clock.now() - broker.startedAtMs) / 1000)}`,
          "Is under maintenance?: false",
          `RabbitMQ version: ${RABBITMQ_VERSION}`,
          `Node name: ${NODE_NAME}`,
        ],
        Alarms: alarms(broker),
        Memory: [
          `Total memory used: ${gigabytes(broker.memory.usedBytes)}`,
          `Memory high watermark setting: ${gigabytes(broker.memory.limitBytes)}`,
        ],
        Totals: [
          `Connection count: ${broker.connections.size}`,
          `Queue count: ${vhosts.reduce((sum, vhost) => sum + vhost.queues.size, 0)}`,
          `Virtual host count: ${vhosts.length}`,
        ],
      });
    },
  },
  cluster_status: {
    usage: TIMEOUT,
    summary: "Describes the cluster, which has one node",
    arity: [0, 0],
    run({ broker, say }) {
      say(`Cluster status of node ${NODE_NAME} ...`);
      return sections({
        Basics: [`Cluster name: ${CLUSTER_NAME}`],
        "Disk Nodes": [NODE_NAME],
        "Running Nodes": [NODE_NAME],
        Versions: [`${NODE_NAME}: RabbitMQ ${RABBITMQ_VERSION}, simulated`],
        Alarms: alarms(broker),
        "Network Partitions": ["(none)"],
      });
    },
  },
  set_vm_memory_high_watermark: {
    usage: "<fraction> | absolute <value>",
    summary: "Sets the memory at which publishers are blocked; 0 blocks them at once",
    arity: [1, 2],
    run({ broker, args, say }) {
      const bytes = watermarkBytes(broker, args);
      say(`Setting memory threshold on ${NODE_NAME} to ${args.length > 1 ? `${args[1]} bytes` : args[0]} ...`);
      // The broker's own limit protects the page, so a command cannot raise it.
      broker.memory.setLimit(Math.min(bytes, broker.limits.memoryBytes));
    },
  },

  close_connection: {
    usage: "<connection pid> <explanation>",
    summary: "Closes the connection that `list_connections pid` names",
    arity: [2, 2],
    run({ broker, args: [pid = "", reason = ""], say }) {
      say(`Closing connection ${pid}, reason: ${reason}...`);
      if (!/^<.+>$/.test(pid)) throw failure(EXIT.unavailable, `Error:\n{:invalid_pid_syntax, "${pid}"}`);
      closeAll(
        broker,
        [...broker.connections.values()].filter((each) => connectionPid(broker, each) === pid),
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
        args: [reason = ""],
        options,
        vhost,
        say,
      } = invocation;
      const [limit, everywhere] = [wholeNumberOption(invocation, "limit"), options.has("global")];
      const scope = everywhere ? `to node ${NODE_NAME} (across all vhosts)` : `in vhost ${vhost}`;
      say(`Closing ${limit || "all"} connections ${scope}, reason: ${reason}...`);
      const connections = [...broker.connections.values()]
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
    run({ broker, args: [name, reason = ""], say }) {
      say(`Closing connections of user ${name}, reason: ${reason}...`);
      closeAll(
        broker,
        [...broker.connections.values()].filter(({ user }) => user.name === name),
        reason,
      );
    },
  },
};
