import type { FieldTable } from "../../amqp/field-table";
import type { Broker, Node, Vhost } from "../../broker";
import type { Json } from "../../events/values";

/** The exit codes of sysexits.h, as rabbitmqctl uses them. */
export const EXIT = { usage: 64, data: 65, noUser: 67, unavailable: 69, software: 70, timeout: 75 };

/** The files that `import_definitions` and `export_definitions` may use. */
export interface CommandFiles {
  read(path: string): Uint8Array | undefined;
  write(path: string, text: string): void;
}

export interface Invocation {
  /** The one that the command is aimed at, and its cluster. */
  node: Node;
  broker: Broker;
  /** The words after the command's name that are not options. */
  args: string[];
  /** By long name; a switch has the value "true". */
  options: Map<string, string>;
  /** From `-p`. */
  vhost: string;
  files?: CommandFiles;
  /** Prints a line that `--quiet` leaves out. */
  say(this: void, line: string): void;
}

export type Cell = Json | FieldTable;
export type Row = Record<string, Cell | undefined>;

export interface Table {
  columns: string[];
  rows: Row[];
  /** RabbitMQ gathers some lists whole, and prints an empty one of those as a blank line. */
  gathered?: boolean;
  /** Drawn with lines unless `--formatter` says otherwise. */
  boxed?: boolean;
}

/** Output that is no table, in the two forms that it has. */
export interface Report {
  text: string;
  json: Json;
}

export interface Command {
  /** What follows the name in the usage line. The command takes the options that this mentions. */
  usage: string;
  summary: string;
  /** The least and the most arguments. */
  arity: [number, number];
  /** The state that the node must be in; "running" when absent. With "nothing", not even its process need exist. */
  needs?: "stopped" | "anything" | "nothing";
  run(invocation: Invocation): Table | Report | string | void;
}

export type Commands = Record<string, Command>;

export class CommandError extends Error {
  constructor(
    readonly exitCode: number,
    text: string,
    /** How long the real tool waits for the cause to go away. */
    readonly patienceMs = 0,
  ) {
    super(text);
  }
}

/** A failure that is followed by the command's usage. */
export class UsageError extends CommandError {
  constructor(problem: string, exitCode = EXIT.usage, heading = "Error (argument validation)") {
    super(exitCode, `${heading}: ${problem}`);
  }
}

export function failure(exitCode: number, text: string, waitMs?: number): CommandError {
  return new CommandError(exitCode, `Error:\n${text}`, waitMs);
}

export function objectNotFound(): CommandError {
  return new CommandError(EXIT.data, "Object (queue, stream, exchange, etc) was not found");
}

export function requireMajority(node: Node): void {
  if (node.broker.network.hasMajority(node)) return;
  throw failure(
    EXIT.timeout,
    `Khepri has timed out on node ${node.name}.\nKhepri cluster could be in minority.`,
    30_000,
  );
}

/** From `--timeout`. */
export function patienceMs(invocation: Invocation, defaultSeconds: number): number {
  return (invocation.options.has("timeout") ? wholeNumberOption(invocation, "timeout") : defaultSeconds) * 1000;
}

export function sections(parts: Record<string, string[]>): string {
  return Object.entries(parts)
    .map(([title, lines]) => `${title}\n\n${lines.join("\n")}`)
    .join("\n\n");
}

export function existingVhost({ broker, vhost }: Pick<Invocation, "broker" | "vhost">): Vhost {
  const found = broker.vhosts.get(vhost);
  if (!found) throw new CommandError(EXIT.data, `Virtual host '${vhost}' does not exist`);
  return found;
}

export function wholeNumberOption({ options }: Invocation, name: string): number {
  const value = options.get(name) ?? "0";
  if (!/^-?\d+$/.test(value)) throw new UsageError(`Invalid options for this command:\n--${name} : ${value}`);
  return Number(value);
}

export const VHOST = "[--vhost <vhost>]";
export const TIMEOUT = "[--timeout <timeout>]";
export const NO_HEADERS = "[--no-table-headers]";
