import { resolve } from "pathe";
import { codedError, invalidArgument } from "../errors";
import { running } from "../running";

type Query = Record<string, string | string[]>;

export function fileURLToPath(location: string | URL): string {
  const { protocol, pathname } = new URL(location);
  if (protocol !== "file:") throw codedError("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file", {}, TypeError);
  return decodeURIComponent(pathname);
}

export function pathToFileURL(path: string): URL {
  return new URL(`file://${encodeURI(resolve(running().cwd, path)).replace(/[#?]/g, encodeURIComponent)}`);
}

/** Leaves a malformed escape as it is. */
function unescape(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("")!;
}

function parseQuery(text: unknown, separator?: string | null, equals?: string | null): Query {
  const query = Object.create(null) as Query;
  for (const pair of typeof text === "string" ? text.split(separator || "&").filter(Boolean) : []) {
    const [name = "", ...rest] = pair.split(equals || "=").map((part) => unescape(part.replaceAll("+", " ")));
    const value = rest.join(equals || "=");
    query[name] = name in query ? [query[name]!, value].flat() : value;
  }
  return query;
}

function stringifyQuery(query?: Record<string, unknown>, separator?: string | null, equals?: string | null): string {
  const escape = (value: unknown): string =>
    Object(value) === value ? "" : encodeURIComponent((value as string) ?? "");
  return Object.entries(query ?? {})
    .flatMap(([name, values]) => [values].flat().map((value) => escape(name) + (equals || "=") + escape(value)))
    .join(separator || "&");
}

export const querystring = {
  parse: parseQuery,
  decode: parseQuery,
  stringify: stringifyQuery,
  encode: stringifyQuery,
  escape: encodeURIComponent,
  unescape,
};

const OLD_FORM =
  /^(?:([a-z][a-z\d.+-]*:)(?:(\/\/)(?:([^/?#]*)@)?(\[[^\]]*\]|[^/?#:]*)(?::(\d*))?)?)?([^?#]*)(\?[^#]*)?(#.*)?$/is;
const HAS_SLASHES = /^(https?|wss?|ftp|file):$/;

/** What the old `url.parse` gives. Unlike a URL, it may be a bare path such as a request's, and keeps its dots. */
class Url {
  protocol: string | null = null;
  slashes: boolean | null = null;
  auth: string | null = null;
  host: string | null = null;
  port: string | null = null;
  hostname: string | null = null;
  hash: string | null = null;
  search: string | null = null;
  query: string | Query | null = null;
  pathname: string | null = null;
  path: string | null = null;
  href: string | null = null;

  format(): string {
    return format(this);
  }
}

function parse(text: string, parsesQuery = false): Url {
  if (typeof text !== "string") throw invalidArgument('"url"', "of type string", text);
  const escaped = text
    .trim()
    .replaceAll(/[ "'<>^`{|}]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const [, scheme, slashes, auth, name, port, pathname, search, hash] = OLD_FORM.exec(escaped)!;
  const url = Object.assign(new Url(), { hash: hash ?? null, search: search ?? null, port: port || null });
  url.protocol = scheme?.toLowerCase() ?? null;
  url.slashes = slashes ? true : null;
  url.auth = auth === undefined ? null : decodeURIComponent(auth);
  url.host = name === undefined ? null : name.toLowerCase() + (port ? `:${port}` : "");
  url.hostname = name?.toLowerCase().replaceAll(/^\[|\]$/g, "") ?? null;
  url.query = parsesQuery ? parseQuery(search?.slice(1)) : (search?.slice(1) ?? null);
  url.pathname = pathname || (name && HAS_SLASHES.test(url.protocol!) ? "/" : null);
  url.path = (url.pathname ?? "") + (search ?? "") || null;
  url.href = format(url);
  return url;
}

function format(location: string | URL | Partial<Url>): string {
  if (typeof location === "string") return parse(location).href!;
  if (location instanceof URL) return location.href;
  const { auth, hostname, port, query, slashes } = location;
  const prefixed = (mark: string, text?: string | null): string =>
    !text || text.startsWith(mark) ? (text ?? "") : mark + text;
  const protocol = location.protocol?.replace(/:?$/, ":") ?? "";
  const name = hostname?.includes(":") ? `[${hostname}]` : (hostname ?? "");
  const host = location.host ?? (name && name + (port ? `:${port}` : ""));
  const login = auth && host ? `${encodeURIComponent(auth).replaceAll("%3A", ":")}@` : "";
  const hasSlashes = slashes || (HAS_SLASHES.test(protocol) && (host !== "" || protocol === "file:"));
  const search = location.search ?? (typeof query === "object" && query ? stringifyQuery(query) : "");
  const path = hasSlashes ? prefixed("/", location.pathname) : (location.pathname ?? "");
  return (
    protocol + (hasSlashes ? "//" : "") + login + host + path + prefixed("?", search) + prefixed("#", location.hash)
  );
}

function resolveUrl(from: string, to: string): string {
  return new URL(to, new URL(from, "none://")).href.replace("none://", "");
}

export function urlToHttpOptions({
  protocol,
  hostname,
  port,
  pathname,
  search,
  hash,
  href,
  username,
  password,
}: URL): object {
  const auth = username || password ? { auth: decodeURIComponent(`${username}:${password}`) } : {};
  const host = { hostname: hostname.replaceAll(/^\[|\]$/g, ""), ...(port && { port: Number(port) }) };
  return { protocol, ...host, hash, search, pathname, path: pathname + search, href, ...auth };
}

export const url = {
  URL,
  URLSearchParams,
  Url,
  fileURLToPath,
  pathToFileURL,
  parse,
  format,
  resolve: resolveUrl,
  urlToHttpOptions,
};

// A browser keeps these classes' fields out of sight of `console.log`.
const URL_FIELDS = "href origin protocol username password host hostname port pathname search searchParams hash".split(
  " ",
);
type Inspect = (value: unknown, options: object) => string;

Object.defineProperty(URL.prototype, Symbol.for("nodejs.util.inspect.custom"), {
  value(this: URL, _depth: number, options: object, inspect: Inspect) {
    return `URL ${inspect(Object.fromEntries(URL_FIELDS.map((name) => [name, Reflect.get(this, name)])), options)}`;
  },
});
Object.defineProperty(URLSearchParams.prototype, Symbol.for("nodejs.util.inspect.custom"), {
  value(this: URLSearchParams, _depth: number, options: object, inspect: Inspect) {
    const pairs = [...this].map((pair) => pair.map((text) => inspect(text, options)).join(" => "));
    return pairs.length > 0 ? `URLSearchParams { ${pairs.join(", ")} }` : "URLSearchParams {}";
  },
});
