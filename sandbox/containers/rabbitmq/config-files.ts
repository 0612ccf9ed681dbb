// Finds every setting that a node is given, in whichever file or variable, and spells each as in rabbitmq.conf.

import { join } from "pathe";
import type { FileSystem } from "../../kernel/file-system";
import { ToolError } from "../../shell/tool-error";
import { pastedTextHint } from "../../text/pasted-text";
import { NotSimulated } from "../errors";
import { readText } from "../read-text";
import { parseTerm, type Term } from "./erlang-config";

const FOLDER = "/etc/rabbitmq";
const VARIABLES: Record<string, string> = {
  RABBITMQ_DEFAULT_USER: "default_user",
  RABBITMQ_DEFAULT_PASS: "default_pass",
  RABBITMQ_DEFAULT_VHOST: "default_vhost",
  RABBITMQ_NODE_PORT: "listeners.tcp.default",
};

export interface Entry {
  key: string;
  value: string;
  /** Such as `/etc/rabbitmq/rabbitmq.conf: line 3`. */
  place: string;
}

function parseConf(text: string, file: string, env: Record<string, string>): Entry[] {
  return text.split("\n").flatMap((line, index) => {
    if (/^\s*(#|$)/.test(line)) return [];
    const place = `${file}: line ${index + 1}`;
    const [, key, quoted, bare = ""] = /^[ \t]*([^\s=]+)[ \t]*=[ \t]*(?:'([^']*)'|([^#\s][^#]*))/.exec(line) ?? [];
    if (!key) throw new ToolError(`${place}: syntax error: expected key = value${pastedTextHint(text)}`);
    const value = (quoted ?? bare.trim()).replace(/\$\((\w+)\)/g, (_, name: string) => {
      if (!Object.hasOwn(env, name)) throw new ToolError(`${place}: the variable ${name} is not set`);
      return env[name]!;
    });
    return { key, value, place };
  });
}

/** The application's own name for a setting, where rabbitmq.conf has another. */
function fromErlang(application: string, name: string, term: Term, place: string): Entry[] {
  const entry = (key: string, value: Term): Entry => ({ key, value: [value].flat(2).join(":"), place });
  const pairs = (prefix: string): Entry[] =>
    [term].flat().map(([key, ...value]) => entry(`${prefix}.${String(key)}`, value));
  if (application === "rabbitmq_management")
    return name === "listener" ? pairs("management.listener") : [entry(`management.${name}`, term)];
  if (application !== "rabbit") return [entry(`${application}.${name}`, term)];
  if (name === "loopback_users" && Array.isArray(term)) {
    return [entry("loopback_users", "none"), ...term.map((user) => entry(`loopback_users.${String(user)}`, "true"))];
  }
  const list = (prefix: string, items: Term): Entry[] =>
    [items].flat().map((item, index) => entry(`${prefix}.${index}`, item));
  if (name === "tcp_listeners" || name === "ssl_listeners") {
    const key = `listeners.${name.slice(0, 3)}`;
    return term.length === 0 ? [entry(key, "none")] : list(key, term);
  }
  if (name === "default_permissions" && Array.isArray(term))
    return ["configure", "write", "read"].map((kind, index) => entry(`${name}.${kind}`, term[index] ?? ""));
  if (name === "default_user_tags") return [term].flat().map((tag) => entry(`${name}.${String(tag)}`, "true"));
  if (name === "auth_mechanisms") return list(name, term);
  if (name === "ssl_options") {
    return pairs(name).flatMap((pair) =>
      pair.key.endsWith(".versions") ? list(pair.key, pair.value.split(":")) : pair,
    );
  }
  if (name === "disk_free_limit") return [entry(`${name}.absolute`, Array.isArray(term) ? "0" : term)];
  if (name === "vm_memory_high_watermark")
    return [Array.isArray(term) ? entry(`${name}.absolute`, term[1]!) : entry(`${name}.relative`, term)];
  return [entry(name.replace(/^log(_levels)?$/, "log.console.level"), term)];
}

function parseErlangConfig(text: string, file: string): Entry[] {
  const isPairs = (term: Term): term is [string, Term][] =>
    Array.isArray(term) &&
    term.every((pair) => Array.isArray(pair) && pair.length === 2 && typeof pair[0] === "string");
  const pairsOf = (term: Term): [string, Term][] => {
    if (isPairs(term)) return term;
    throw new ToolError(`${file}: it must look like [{rabbit, [{name, value}]}].`);
  };
  return pairsOf(parseTerm(text, file)).flatMap(([application, settings]) =>
    pairsOf(settings).flatMap(([name, term]) => fromErlang(application, name, term, file)),
  );
}

/** Such as `-rabbit consumer_timeout 1000`. What only tunes the Erlang machine starts with a plus. */
function parseErlangArguments(text: string, place: string): Entry[] {
  return text.split(/(?:^|\s+)(?=[-+][A-Za-z])/).flatMap((argument) => {
    const [, application, name, value] = /^-(rabbit\w*)\s+(\w+)\s+(.+)/s.exec(argument.trim()) ?? [];
    if (application) return fromErlang(application, name!, parseTerm(`${value} .`, place), place);
    if (/^(\+|-setcookie|-kernel|$)/.test(argument.trim())) return [];
    throw new NotSimulated(
      `the Erlang argument ${argument}`,
      `${place}: the simulated RabbitMQ does not have ${argument}.`,
    );
  });
}

/** In the order in which RabbitMQ reads them, so that a later entry wins. */
export function readEntries(files: FileSystem, env: Record<string, string>): Entry[] {
  const stem = (env.RABBITMQ_CONFIG_FILE || join(FOLDER, "rabbitmq")).replace(/\.conf(ig)?$/, "");
  const more = env.RABBITMQ_CONFIG_FILES || join(FOLDER, "conf.d");
  const paths = [
    [`${stem}.config`, `${stem}.conf`].find((path) => files.find(path)) ?? "",
    ...(files.isFolder(more) ? files.list(more).map((name) => join(more, name)) : [more]).filter((path) =>
      path.endsWith(".conf"),
    ),
    env.RABBITMQ_ADVANCED_CONFIG_FILE || join(FOLDER, "advanced.config"),
  ];
  const envFile = join(FOLDER, "rabbitmq-env.conf");
  if (/^\s*[^#\s]/m.test(readText(files, envFile) ?? "")) {
    throw new NotSimulated(
      envFile,
      `The simulated RabbitMQ does not read ${envFile}. Set its variables on the container.`,
    );
  }
  const fromFiles = paths.filter(Boolean).flatMap((path) => {
    if (files.isFolder(path))
      throw new ToolError(`${path} is a directory. Docker makes one when the file to mount does not exist.`);
    const text = readText(files, path) ?? "";
    if (!text.trim()) return [];
    return path.endsWith(".config") ? parseErlangConfig(text, path) : parseConf(text, path, env);
  });
  const erlangArguments = "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS";
  const fromVariables = Object.entries(VARIABLES).flatMap(([place, key]) =>
    env[place] ? { key, value: env[place], place } : [],
  );
  return [...fromFiles, ...parseErlangArguments(env[erlangArguments] ?? "", erlangArguments), ...fromVariables];
}
