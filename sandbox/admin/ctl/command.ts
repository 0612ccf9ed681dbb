import type { FieldTable } from "../../amqp/field-table";
import type { Broker, Vhost } from "../../broker";
import type { Json } from "../../events/values";

/** The exit codes of sysexits.h, as rabbitmqctl uses them. */
export const EXIT = { usage: 64, data: 65, noUser: 67, unavailable: 69, software: 70 };

/** The files that `import_definitions` and `export_definitions` may use. */
export interface CommandFiles {
  read(path: string): Uint8Array | undefined;
  write(path: string, text: string): void;
}

export interface Invocation {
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
}

export interface Command {
  /** What follows the name in the usage line. The command takes the options that this mentions. */
  usage: string;
  summary: string;
  /** The least and the most arguments. */
  arity: [number, number];
  /** The state that the broker must be in; "running" when absent. */
  needs?: "stopped" | "anything";
  run(invocation: Invocation): Table | string | void;
}

export type Commands = Record<string, Command>;

export class CommandError extends Error {
  constructor(
    readonly exitCode: number,
    text: string,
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

export function failure(exitCode: number, text: string): CommandError {
  return new CommandError(exitCode, `Error:\n${text}`);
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
