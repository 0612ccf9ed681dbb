import { resolve } from "pathe";
import type { FileSystem } from "../../kernel/file-system";
import type { Commands } from "../context";
import type { Scope } from "../scope";

const SUBCOMMANDS: [before: RegExp, words: string][] = [
  [
    /\brabbitmqctl\s+$/,
    `add_user add_vhost change_password clear_permissions clear_policy delete_queue delete_user delete_vhost list_bindings
     list_channels list_connections list_consumers list_exchanges list_permissions list_policies list_queues list_users
     list_vhosts purge_queue reset set_permissions set_policy set_user_tags start_app status stop_app`,
  ],
  [
    /\blist_queues\s.*$/,
    "name messages messages_ready messages_unacknowledged consumers durable arguments policy type",
  ],
  [
    /\bdocker[\s-]+compose\s+$/,
    "build config down exec kill logs pause ps pull restart run scale start stop unpause up",
  ],
  [
    /\bdocker\s+$/,
    "build compose exec images inspect kill logs network pause port ps pull restart rm run start stop unpause volume",
  ],
  [/\bdocker\b.*\bexec\s.*$/, "rabbitmq rabbitmqctl rabbitmq-plugins rabbitmq-diagnostics"],
  [/\bnpm\s+$/, "init install list run start"],
  [/\bpip3?\s+$/, "freeze install list show"],
];

const COMMAND_POSITION = /(^|[;&|(\n]|\b(sudo|do|then|else|time|watch|which)\s)\s*(\w+=\S*\s+)*$/;

export interface Completion {
  /** What may be typed at once: all that the candidates agree on. */
  addition: string;
  candidates: string[];
}

/** Completes the word that ends `line`. */
export function complete(line: string, scope: Scope, files: FileSystem, commands: Commands): Completion {
  const last = [...line.matchAll(/(?:\\.|"[^"]*"?|'[^']*'?|[^\s;&|<>()=@'"\\])+/g)].at(-1);
  const typed = last && last.index + last[0].length === line.length ? last[0] : "";
  const before = line.slice(0, line.length - typed.length);
  const openQuote = /["']/.exec(typed.replace(/\\.|"[^"]*"|'[^']*'/g, ""))?.[0];
  const word = typed.replace(/\\(.)|["']/g, "$1");
  const folder = word.slice(0, word.lastIndexOf("/") + 1);
  const start = word.slice(folder.length);

  const names =
    (!folder && wordsAfter(before, start, scope, commands)) || fileNames(files, scope, folder, start, before);
  const candidates = [...new Set(names)].filter((name) => name.startsWith(start)).toSorted();
  const rest = commonPrefix(candidates).slice(start.length);
  const isWhole = candidates.length === 1 && !candidates[0]!.endsWith("/");
  const addition = openQuote ? rest : rest.replace(/[\s'"\\$&|;<>()*?[\]{}#`!]/g, "\\$&");
  return { addition: isWhole ? `${addition}${openQuote ?? ""} ` : addition, candidates };
}

function wordsAfter(before: string, start: string, scope: Scope, commands: Commands): string[] | undefined {
  if (start.startsWith("$")) return Object.keys(scope.environment()).map((name) => `$${name}`);
  if (COMMAND_POSITION.test(before))
    return [...commands.names().filter((name) => /^\w/.test(name)), ...scope.functions.keys()];
  if (/[<>]\s*$/.test(before)) return undefined;
  const command = before.split(/[;&|\n]/).at(-1)!;
  return SUBCOMMANDS.find(([pattern]) => pattern.test(command))?.[1].split(/\s+/);
}

function fileNames(files: FileSystem, scope: Scope, folder: string, start: string, before: string): string[] {
  const path = resolve(scope.cwd, folder.replace(/^~(?=\/)/, scope.get("HOME") ?? "~"));
  return files
    .list(path)
    .filter((name) => start.startsWith(".") || !name.startsWith("."))
    .map((name) => (files.isFolder(resolve(path, name)) ? `${name}/` : name))
    .filter((name) => name.endsWith("/") || !/\bcd\s+$/.test(before));
}

function commonPrefix(sorted: string[]): string {
  const [first, last] = [Array.from(sorted[0] ?? ""), Array.from(sorted.at(-1) ?? "")];
  const difference = first.findIndex((character, index) => character !== last[index]);
  return first.slice(0, difference < 0 ? undefined : difference).join("");
}
