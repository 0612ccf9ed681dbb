// haproxy.cfg, as far as a TCP proxy needs it. A line is applied, or is known to change nothing here, or is refused.

import { ToolError } from "../../shell/tool-error";
import { NotSimulated } from "../errors";

export interface Address {
  host: string;
  port: number;
}

export interface ServerSettings extends Address {
  name: string;
  check: boolean;
  checkPort?: number;
  intervalMs: number;
  rise: number;
  fall: number;
  weight: number;
  backup: boolean;
  disabled: boolean;
  /** Its name is looked up at each use, and not once at the start. */
  followsDns: boolean;
  mayBeUnknown: boolean;
  shutsSessions: boolean;
}

/** A `frontend`, a `backend`, or a `listen` section, which is both. */
export interface Proxy {
  name: string;
  mode: string;
  binds: Address[];
  defaultBackend?: string;
  balance: string;
  servers: ServerSettings[];
  serverDefaults: ServerSettings;
  timeouts: Record<string, number>;
  retries: number;
  options: Set<string>;
  hasStats: boolean;
}

const UNIT_MS: Record<string, number> = { "": 1, us: 0.001, ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const NO_EFFECT = /^(log|log-format|maxconn|description|errorfile|backlog|fullconn|id)$/;
const OPTIONS =
  /^(redispatch|allbackups|tcp-check|tcplog|httplog|dontlognull|log-health-checks|logasap|(cli|srv)?tcpka|forwardfor|http-server-close|http-keep-alive|httpclose|abortonclose)$/;
const NOT_SIMULATED =
  /^(acl|use_backend|use-server|stick|stick-table|tcp-request|tcp-check|http-\w+|server-template|cookie|redirect|hash-type|capture)$/;

const DEFAULT_SERVER: ServerSettings = {
  name: "",
  host: "",
  port: 0,
  check: false,
  intervalMs: 2000,
  rise: 2,
  fall: 3,
  weight: 1,
  backup: false,
  disabled: false,
  followsDns: false,
  mayBeUnknown: false,
  shutsSessions: false,
};
const DEFAULTS: Proxy = {
  name: "",
  mode: "tcp",
  binds: [],
  balance: "roundrobin",
  servers: [],
  serverDefaults: DEFAULT_SERVER,
  timeouts: {},
  retries: 3,
  options: new Set(),
  hasStats: false,
};

function durationMs(text = ""): number {
  const [, digits, unit] = /^(\d+)(us|ms|[smhd]|)$/.exec(text) ?? [];
  if (digits === undefined)
    throw new ToolError(`'${text}' is not a time. Write a whole number and a unit, such as 30s.`);
  return Number(digits) * UNIT_MS[unit!]!;
}

function wholeNumber(text = ""): number {
  if (!/^\d+$/.test(text)) throw new ToolError(`'${text}' is not a whole number.`);
  return Number(text);
}

function addressOf(text = ""): Address {
  const [, host, port] = /^(?:ipv4@)?(.*):(\d{1,5})$/.exec(text) ?? [];
  if (host === undefined) throw new ToolError(`'${text}' has no port. Write HOST:PORT.`);
  return { host: host === "*" ? "" : host, port: Number(port) };
}

function notSimulated(what: string): NotSimulated {
  return new NotSimulated(`HAProxy's ${what}`, `the simulated HAProxy does not have '${what}'.`);
}

/** Each takes its values from the words that follow it. */
const SERVER_KEYWORDS = new Map(
  Object.entries<(next: () => string | undefined) => Partial<ServerSettings>>({
    check: () => ({ check: true }),
    "no-check": () => ({ check: false }),
    backup: () => ({ backup: true }),
    disabled: () => ({ disabled: true }),
    inter: (next) => ({ intervalMs: Math.max(1, durationMs(next())) }),
    rise: (next) => ({ rise: wholeNumber(next()) }),
    fall: (next) => ({ fall: wholeNumber(next()) }),
    weight: (next) => ({ weight: wholeNumber(next()) }),
    port: (next) => ({ checkPort: wholeNumber(next()) }),
    resolvers: (next) => ({ followsDns: next() !== undefined }),
    "resolve-prefer"(next) {
      next();
      return {};
    },
    "init-addr": (next) => ({ mayBeUnknown: next()?.includes("none") }),
    "on-marked-down": (next) => ({ shutsSessions: next() === "shutdown-sessions" }),
  }),
);

function withKeywords(server: ServerSettings, words: string[]): ServerSettings {
  const keyword = words.shift();
  if (keyword === undefined) return server;
  const read = SERVER_KEYWORDS.get(keyword);
  if (!read) throw notSimulated(`server keyword ${keyword}`);
  return withKeywords({ ...server, ...read(() => words.shift()) }, words);
}

function applyLine(proxy: Proxy, [keyword = "", value = "", ...rest]: string[], section: string): unknown {
  switch (keyword) {
    case "mode":
      if (!/^(tcp|http)$/.test(value)) throw new ToolError(`unknown proxy mode '${value}'.`);
      return (proxy.mode = value);
    case "bind":
      if (rest.length > 0) throw notSimulated(`bind keyword ${rest[0]}`);
      return proxy.binds.push(...value.split(",").map((each) => addressOf(each)));
    case "default_backend":
      return (proxy.defaultBackend = value);
    case "balance":
      if (!/^(roundrobin|static-rr|leastconn|first)$/.test(value)) throw notSimulated(`balance ${value}`);
      return (proxy.balance = value);
    case "server":
      return proxy.servers.push(
        withKeywords({ ...proxy.serverDefaults, name: value, ...addressOf(rest[0]) }, rest.slice(1)),
      );
    case "default-server":
      return (proxy.serverDefaults = withKeywords(proxy.serverDefaults, [value, ...rest]));
    case "timeout":
      return (proxy.timeouts[value] = durationMs(rest[0]) || Infinity);
    case "retries":
      return (proxy.retries = wholeNumber(value));
    case "option":
      if (!OPTIONS.test(value)) throw notSimulated(`option ${value}`);
      return proxy.options.add(value);
    case "no":
      return proxy.options.delete(rest[0] ?? "");
    case "stats":
      return (proxy.hasStats = true);
    default:
      if (NOT_SIMULATED.test(keyword)) throw notSimulated(keyword);
      if (!NO_EFFECT.test(keyword)) throw new ToolError(`unknown keyword '${keyword}' in '${section}' section`);
      return undefined;
  }
}

function copyOf(defaults: Proxy, name: string): Proxy {
  return {
    ...defaults,
    name,
    binds: [],
    servers: [],
    timeouts: { ...defaults.timeouts },
    options: new Set(defaults.options),
  };
}

/** `text` has Unix line ends. An error's message starts as HAProxy's does. */
export function parseConfig(text: string, path: string, env: Record<string, string>): Proxy[] {
  const proxies: Proxy[] = [];
  let [section, defaults, current] = ["", DEFAULTS, undefined as Proxy | undefined];
  const lines = text.split("\n");
  for (const [index, line] of lines.entries()) {
    const unquoted = (word: string): string =>
      word.startsWith('"')
        ? word.slice(1, -1).replaceAll(/\$\{?(\w+)\}?/g, (_, name: string) => env[name] ?? "")
        : word;
    const words = (line.replace(/#.*/, "").match(/"[^"]*"|\S+/g) ?? []).map(unquoted);
    const [keyword, name = ""] = words;
    try {
      if (index === lines.length - 1 && line !== "")
        throw new ToolError("Missing LF on last line, file might have been truncated. Press Enter at its end.");
      if (keyword === undefined) continue;
      if (/^(global|resolvers|defaults|frontend|backend|listen)$/.test(keyword)) {
        section = keyword;
        current = /^(global|resolvers)$/.test(keyword)
          ? undefined
          : copyOf(keyword === "defaults" ? DEFAULTS : defaults, name);
        if (keyword === "defaults") defaults = current!;
        else if (current) proxies.push(current);
        if (keyword === "listen" && words[2])
          throw new ToolError(
            `'listen' cannot handle unexpected argument '${words[2]}'. Please use the 'bind' keyword for listening addresses.`,
          );
      } else if (section === "") throw new ToolError(`unknown keyword '${keyword}' out of section.`);
      else if (current) applyLine(current, words, section);
    } catch (error) {
      if (error instanceof ToolError) error.message = `parsing [${path}:${index + 1}] : ${error.message}`;
      throw error;
    }
  }
  return proxies;
}
