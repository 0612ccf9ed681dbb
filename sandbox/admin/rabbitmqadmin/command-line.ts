import { splitOnce } from "../../text/split-once";
import { usageError, type AdminCommand } from "./command";
import { LISTS, OPERATIONS } from "./operations";
import { inVersion2, isNoun } from "./version-2";

const SETTINGS = "host port username password vhost format depth sort base-uri columns table-style timeout".split(" ");
const SWITCHES = "quiet sort-reverse non-interactive idempotently stdout help".split(" ");
const SHORT: Record<string, string> = {
  H: "host",
  P: "port",
  u: "username",
  p: "password",
  V: "vhost",
  f: "format",
  d: "depth",
  S: "sort",
  R: "sort-reverse",
  U: "base-uri",
  q: "quiet",
  h: "help",
};
/** After `publish message` and `get messages`, these letters mean something else. */
const MESSAGE_SHORT: Record<string, string> = {
  k: "routing-key",
  e: "exchange",
  m: "payload",
  p: "properties",
  q: "queue",
  c: "count",
  a: "ack-mode",
};

const isOfMessages = (words: string[]): boolean => /^messages?$/.test(words[1] ?? "");
/** In version 2, a name and a password after these are those of the user being declared. */
const isOfUsers = (words: string[]): boolean =>
  /^((users|permissions) de|de\w+ (user|permissions)$)/.test(words.join(" "));

function split(argv: string[]): { words: string[]; settings: Map<string, string>; flags: Map<string, string> } {
  const [words, settings, flags] = [[] as string[], new Map<string, string>(), new Map<string, string>()];
  const rest = argv.toReversed();
  for (let arg = rest.pop(); arg !== undefined; arg = rest.pop()) {
    if (!/^-./.test(arg)) {
      words.push(arg);
      continue;
    }
    const letter = arg[1]!;
    const [long, attached] =
      letter === "-"
        ? splitOnce(arg.slice(2), "=")
        : [(isOfMessages(words) && MESSAGE_SHORT[letter]) || SHORT[letter], arg.slice(2) || undefined];
    if (!long) throw usageError(`no such option: ${arg}`);
    const name = long === "user" ? "username" : long;
    const value = SWITCHES.includes(name) ? "true" : (attached ?? rest.pop());
    if (value === undefined) throw usageError(`${arg} option requires an argument`);
    const isSetting = /^(username|password)$/.test(name)
      ? !isOfUsers(words)
      : [...SETTINGS, ...SWITCHES].includes(name);
    (isSetting ? settings : flags).set(name, value);
  }
  return { words, settings, flags };
}

function inVersion1([verb = "", ...rest]: string[], settings: Map<string, string>): AdminCommand {
  const command = { version: 1 as const, settings, words: rest, values: new Map<string, string>() };
  if (verb === "export" || verb === "import") return { ...command, action: verb };
  if (verb === "list" || verb === "show") {
    if (!LISTS.has(rest[0] ?? "")) throw usageError(`Don't know how to ${verb} ${rest[0]}`);
    return { ...command, action: "list" };
  }
  const hasType = /^(declare|delete|purge|close)$/.test(verb);
  if (!hasType && !OPERATIONS.has(verb))
    throw usageError(verb ? `Action ${verb} not understood` : "Action not specified");
  const action = hasType ? `${verb} ${rest[0]}` : verb;
  if (!OPERATIONS.has(action)) throw usageError(rest[0] ? `Type ${rest[0]} not recognised` : "Type not specified");
  for (const arg of rest.slice(Number(hasType))) {
    const [name, value] = splitOnce(arg, "=");
    if (value === undefined) throw usageError(`Argument "${arg}" not in the name=value format`);
    command.values.set(name, value);
  }
  return { ...command, action };
}

/** Reads both syntaxes: `declare queue name=a` of version 1, and `queues declare --name a` of version 2. */
export function parseAdminCommand(argv: string[]): AdminCommand {
  const { words, settings, flags } = split(argv);
  if (settings.has("help") || words[0] === "help")
    return { version: 1, settings, action: "help", words, values: flags };
  const isVersion2 = isNoun(words[0]) || flags.size > 0 || isOfMessages(words) || settings.has("non-interactive");
  return isVersion2 ? inVersion2(words, settings, flags) : inVersion1(words, settings);
}
