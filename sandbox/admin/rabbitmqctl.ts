// rabbitmqctl and its sister tools, as RabbitMQ 4.2 prints them. This file reads the command line and reports; ctl/ holds the commands.

import { closest, distance } from "fastest-levenshtein";
import { AmqpError } from "../amqp/amqp-error";
import { type Node, Outage } from "../broker";
import { ACCESS_COMMANDS } from "./ctl/access-commands";
import { parseCommandLine, type CommandLine } from "./ctl/arguments";
import { CLUSTER_COMMANDS } from "./ctl/cluster-commands";
import {
  CommandError,
  EXIT,
  failure,
  requireMajority,
  UsageError,
  type Command,
  type CommandFiles,
  type Commands,
} from "./ctl/command";
import { FAULT_COMMANDS } from "./ctl/fault-commands";
import { FORMATTERS } from "./ctl/formatters";
import { HEALTH_COMMANDS } from "./ctl/health-commands";
import { LIST_COMMANDS } from "./ctl/list-commands";
import { NODE_COMMANDS } from "./ctl/node-commands";
import { POLICY_COMMANDS } from "./ctl/policy-commands";
import { QUEUE_COMMANDS } from "./ctl/queue-commands";
import { targetNode } from "./ctl/target";
import { TOPOLOGY_COMMANDS } from "./ctl/topology-commands";
import { UPGRADE_COMMANDS } from "./ctl/upgrade-commands";

export interface CommandResult {
  stdout: string;
  stderr: string;
  exitCode: number;
  /** The real tool waits this long for such a failure to pass. It has changed nothing, so it can be run again. */
  retryForMs?: number;
}

const CTL = {
  Lists: LIST_COMMANDS,
  "Queues and definitions": TOPOLOGY_COMMANDS,
  "Policies and shovels": POLICY_COMMANDS,
  "Users, virtual hosts and permissions": ACCESS_COMMANDS,
  "The node and its connections": NODE_COMMANDS,
  "The cluster": CLUSTER_COMMANDS,
};
const HEALTH = { "Health checks": HEALTH_COMMANDS };
const QUEUES = { "Quorum queues": QUEUE_COMMANDS };
const UPGRADE = { Maintenance: UPGRADE_COMMANDS };

/** Each tool's commands, under the headings of its help. */
const TOOLS = {
  rabbitmqctl: CTL,
  "rabbitmq-diagnostics": { ...HEALTH, ...CTL, ...QUEUES },
  "rabbitmq-queues": QUEUES,
  "rabbitmq-upgrade": UPGRADE,
  "warren ctl": { ...CTL, ...HEALTH, ...QUEUES, ...UPGRADE, Faults: FAULT_COMMANDS },
} satisfies Record<string, Record<string, Commands>>;

export type AdminTool = keyof typeof TOOLS;

const commandsOf = (tool: AdminTool): Map<string, Command> =>
  new Map(Object.values<Commands>(TOOLS[tool]).flatMap((group) => Object.entries(group)));

export const RABBITMQCTL_COMMANDS = [...commandsOf("rabbitmqctl").keys(), "help"];

const GLOBAL_OPTIONS =
  "node quiet silent longnames timeout vhost formatter erlang-cookie table-headers no-table-headers".split(" ");
const NOT_SIMULATED =
  /cluster|_node|parameter|_limit|feature_flag|^(eval|force_boot|wait|report|environment|hash_password|trace_o(n|ff)|set_log_level|peek|reclaim_quorum_memory|post_upgrade)$/;
/** The commands that write to the metadata store. */
const NEED_MAJORITY = /^(add_(user|vhost)|delete_(user|vhost)|change_|clear_|import_|set_(?!vm_))/;
const MAX_TYPOS = 3;

function overview(tool: AdminTool): string {
  const groups = Object.entries<Commands>(TOOLS[tool]).map(([title, commands]) => {
    const lines = Object.entries(commands).map(
      ([name, { summary }]) => `   ${name.padEnd(29)} ${summary.split(". ")[0]}`,
    );
    return `${title}:\n\n${lines.join("\n")}`;
  });
  return [
    "\nUsage",
    `${tool} [--node <node>] [--timeout <timeout>] [--longnames] [--quiet] <command> [<command options>]`,
    "Available commands:",
    ...groups,
    `Use '${tool} help <command>' to learn more about a specific command`,
  ].join("\n\n");
}

function usageOf(tool: AdminTool, name: string): string {
  return `\nUsage\n\n${tool} [--node <node>] [--longnames] [--quiet] ${name} ${commandNamed(tool, name).usage}`.trimEnd();
}

function commandNamed(tool: AdminTool, name: string): Command {
  const commands = commandsOf(tool);
  const command = commands.get(name);
  if (command) return command;
  const sister = (Object.keys(TOOLS) as AdminTool[]).findLast(
    (other) => other !== "warren ctl" && commandsOf(other).has(name),
  );
  if (sister) throw new CommandError(EXIT.usage, `\nCommand '${name}' not found. \nIt is a command of ${sister}.`);
  if (NOT_SIMULATED.test(name)) throw failure(EXIT.usage, `'${name}' is not simulated. '${tool} help' lists what is.`);
  const guess = closest(name, [...commands.keys(), "help"]);
  const advice = distance(name, guess) <= MAX_TYPOS ? `Did you mean '${guess}'? \n` : overview(tool);
  throw new CommandError(EXIT.usage, `\nCommand '${name}' not found. \n${advice}`);
}

function validate(command: Command, args: string[], options: Map<string, string>): void {
  const mentioned = [...GLOBAL_OPTIONS, ...(command.usage.match(/(?<=--)[\w-]+/g) ?? [])];
  const invalid = [...options.keys()].filter((name) => !mentioned.includes(name));
  if (invalid.length > 0) {
    const lines = invalid.map((name) => `${name.startsWith("-") ? "" : "--"}${name} : `);
    throw new UsageError(`Invalid options for this command:\n${lines.join("\n")}`);
  }
  if (args.length < command.arity[0]) throw new UsageError("not enough arguments.");
  if (args.length > command.arity[1]) throw new UsageError("too many arguments.");
}

function checkState(node: Node, { needs }: Command): void {
  if (needs === undefined ? node.running : needs !== "stopped" || !node.running) return;
  const [state, remedy] = node.running
    ? ["stopped", "Stop it with 'rabbitmqctl stop_app'"]
    : ["running", "Start it with 'rabbitmqctl start_app'"];
  throw new UsageError(
    `this command requires the 'rabbit' app to be ${state} on the target node. ${remedy}.`,
    EXIT.usage,
    "Error",
  );
}

function execute(
  local: Node,
  tool: AdminTool,
  { words, options }: CommandLine,
  files: CommandFiles | undefined,
  print: (text: string) => void,
): void {
  if (words[0] === "help" || options.has("help")) {
    const name = words.find((word) => word !== "help");
    return print(name ? `${usageOf(tool, name)}\n\n${commandNamed(tool, name).summary}.` : overview(tool));
  }
  const [name, ...args] = words;
  if (name === undefined) throw new CommandError(EXIT.usage, overview(tool));
  const command = commandNamed(tool, name);
  validate(command, args, options);
  const node = command.needs === "nothing" ? local : targetNode(local, options);
  checkState(node, command);
  const format = options.get("formatter");
  const formatter = FORMATTERS.get(format ?? "table");
  if (!formatter) throw new UsageError(`--formatter must be one of ${[...FORMATTERS.keys()].join(", ")}`);

  const quiet = formatter.quiet || options.has("quiet") || options.has("silent");
  // A command says what it is about to do before it changes anything, and that is where it would time out.
  const say = (line: string): void => {
    if (!quiet) print(line);
    if (NEED_MAJORITY.test(name)) requireMajority(node);
  };
  const result = command.run({
    node,
    broker: node.broker,
    args,
    options,
    vhost: options.get("vhost") ?? "/",
    files,
    say,
  });
  if (!result) return;
  if (typeof result === "string") return print(result);
  if ("text" in result) return print(format === "json" ? JSON.stringify(result.json) : result.text);
  const { lines } = result.boxed && !format ? FORMATTERS.get("pretty_table")! : formatter;
  for (const line of lines(result, !options.has("silent") && !options.has("no-table-headers"))) print(line);
}

function asCommandError(error: unknown): CommandError {
  if (error instanceof CommandError) return error;
  if (!(error instanceof AmqpError)) throw error;
  const waitMs = error instanceof Outage ? Math.min(error.patienceMs, 60_000) : 0;
  const kind = error.message.split(" ")[0]!.toLowerCase();
  return failure(EXIT.unavailable, `{:amqp_error, :${kind}, ~c"${error.reason}", :none}`, waitMs);
}

/** Runs a tool on the host of `node`. */
export function rabbitmqctl(
  node: Node,
  argv: string[],
  files?: CommandFiles,
  tool: AdminTool = "rabbitmqctl",
): CommandResult {
  const line = parseCommandLine(argv);
  let stdout = "";
  try {
    execute(node, tool, line, files, (text) => (stdout += `${text}\n`));
    return { stdout, stderr: "", exitCode: 0 };
  } catch (thrown) {
    const error = asCommandError(thrown);
    const [name = ""] = line.words;
    const usage = error instanceof UsageError ? `Arguments given:\n\t${argv.join(" ")}\n${usageOf(tool, name)}\n` : "";
    return {
      stdout,
      stderr: `${error.message}\n${usage}`,
      exitCode: error.exitCode,
      ...(error.patienceMs > 0 && { retryForMs: error.patienceMs }),
    };
  }
}
