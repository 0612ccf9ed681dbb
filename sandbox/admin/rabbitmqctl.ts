// rabbitmqctl as RabbitMQ 4.2 prints it. This file reads the command line and reports; ctl/ holds the commands.

import { closest, distance } from "fastest-levenshtein";
import { AmqpError } from "../amqp/amqp-error";
import { NODE_NAME, type Broker } from "../broker";
import { ACCESS_COMMANDS } from "./ctl/access-commands";
import { parseCommandLine, type CommandLine } from "./ctl/arguments";
import { CommandError, EXIT, failure, UsageError, type Command, type CommandFiles } from "./ctl/command";
import { FORMATTERS } from "./ctl/formatters";
import { LIST_COMMANDS } from "./ctl/list-commands";
import { NODE_COMMANDS } from "./ctl/node-commands";
import { TOPOLOGY_COMMANDS } from "./ctl/topology-commands";

export interface CommandResult {
  stdout: string;
  stderr: string;
  exitCode: number;
}

const GROUPS = {
  Lists: LIST_COMMANDS,
  "Queues, policies and definitions": TOPOLOGY_COMMANDS,
  "Users, virtual hosts and permissions": ACCESS_COMMANDS,
  "The node and its connections": NODE_COMMANDS,
};
const COMMANDS = new Map(Object.values(GROUPS).flatMap((group) => Object.entries(group)));
export const RABBITMQCTL_COMMANDS = [...COMMANDS.keys(), "help"];

const GLOBAL_OPTIONS =
  "node quiet silent longnames timeout vhost formatter erlang-cookie table-headers no-table-headers".split(" ");
const OUR_NAMES = [NODE_NAME, "rabbit", "rabbit@localhost"];
const NOT_SIMULATED =
  /cluster|_node|parameter|operator_polic|_limit|feature_flag|^(eval|stop|shutdown|wait|report|environment|hash_password|trace_o(n|ff)|set_log_level)$/;
const MAX_TYPOS = 3;

function overview(): string {
  const groups = Object.entries(GROUPS).map(([title, commands]) => {
    const lines = Object.entries(commands).map(
      ([name, { summary }]) => `   ${name.padEnd(30)}${summary.split(". ")[0]}`,
    );
    return `${title}:\n\n${lines.join("\n")}`;
  });
  return [
    "\nUsage",
    "rabbitmqctl [--node <node>] [--timeout <timeout>] [--longnames] [--quiet] <command> [<command options>]",
    "Available commands:",
    ...groups,
    "Use 'rabbitmqctl help <command>' to learn more about a specific command",
  ].join("\n\n");
}

function usageOf(name: string, { usage }: Command): string {
  return `\nUsage\n\nrabbitmqctl [--node <node>] [--longnames] [--quiet] ${name} ${usage}`.trimEnd();
}

function commandNamed(name: string): Command {
  const command = COMMANDS.get(name);
  if (command) return command;
  if (NOT_SIMULATED.test(name))
    throw failure(EXIT.usage, `'${name}' is not simulated. 'rabbitmqctl help' lists what is.`);
  const guess = closest(name, RABBITMQCTL_COMMANDS);
  const advice = distance(name, guess) <= MAX_TYPOS ? `Did you mean '${guess}'? \n` : overview();
  throw new CommandError(EXIT.usage, `\nCommand '${name}' not found. \n${advice}`);
}

function validate(broker: Broker, command: Command, args: string[], options: Map<string, string>): void {
  const mentioned = [...GLOBAL_OPTIONS, ...(command.usage.match(/(?<=--)[\w-]+/g) ?? [])];
  const invalid = [...options.keys()].filter((name) => !mentioned.includes(name));
  if (invalid.length > 0) {
    const lines = invalid.map((name) => `${name.startsWith("-") ? "" : "--"}${name} : `);
    throw new UsageError(`Invalid options for this command:\n${lines.join("\n")}`);
  }
  if (args.length < command.arity[0]) throw new UsageError("not enough arguments.");
  if (args.length > command.arity[1]) throw new UsageError("too many arguments.");

  const node = options.get("node") ?? NODE_NAME;
  if (!OUR_NAMES.includes(node)) {
    const problem = `Error: unable to perform an operation on node '${node}'. The only node here is '${NODE_NAME}'.`;
    throw new CommandError(EXIT.unavailable, problem);
  }
  if (command.needs === "anything" || broker.running === (command.needs !== "stopped")) return;
  const [state, remedy] = broker.running
    ? ["stopped", "Stop it with 'rabbitmqctl stop_app'"]
    : ["running", "Start it with 'rabbitmqctl start_app'"];
  throw new UsageError(
    `this command requires the 'rabbit' app to be ${state} on the target node. ${remedy}.`,
    EXIT.usage,
    "Error",
  );
}

function execute(
  broker: Broker,
  { words, options }: CommandLine,
  files: CommandFiles | undefined,
  print: (text: string) => void,
): void {
  if (words[0] === "help" || options.has("help")) {
    const name = words.find((word) => word !== "help");
    return print(name ? `${usageOf(name, commandNamed(name))}\n\n${commandNamed(name).summary}.` : overview());
  }
  const [name, ...args] = words;
  if (name === undefined) throw new CommandError(EXIT.usage, overview());
  const command = commandNamed(name);
  validate(broker, command, args, options);
  const formatter = FORMATTERS.get(options.get("formatter") ?? "table");
  if (!formatter) throw new UsageError(`--formatter must be one of ${[...FORMATTERS.keys()].join(", ")}`);

  const quiet = formatter.quiet || options.has("quiet") || options.has("silent");
  const say = quiet ? () => {} : print;
  const result = command.run({ broker, args, options, vhost: options.get("vhost") ?? "/", files, say });
  if (typeof result === "string") print(result);
  else if (result)
    formatter.lines(result, !options.has("silent") && !options.has("no-table-headers")).forEach((line) => print(line));
}

function asCommandError(error: unknown): CommandError {
  if (error instanceof CommandError) return error;
  if (!(error instanceof AmqpError)) throw error;
  const kind = error.message.split(" ")[0]!.toLowerCase();
  return failure(EXIT.unavailable, `{:amqp_error, :${kind}, ~c"${error.reason}", :none}`);
}

export function rabbitmqctl(broker: Broker, argv: string[], files?: CommandFiles): CommandResult {
  const line = parseCommandLine(argv);
  let stdout = "";
  try {
    execute(broker, line, files, (text) => (stdout += `${text}\n`));
    return { stdout, stderr: "", exitCode: 0 };
  } catch (thrown) {
    const error = asCommandError(thrown);
    const [name = ""] = line.words;
    const usage =
      error instanceof UsageError
        ? `Arguments given:\n\t${argv.join(" ")}\n${usageOf(name, commandNamed(name))}\n`
        : "";
    return { stdout, stderr: `${error.message}\n${usage}`, exitCode: error.exitCode };
  }
}
