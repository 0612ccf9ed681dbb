import type { Json } from "../../sandbox/events/values";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import { formatJson } from "./format";
import type { Binding } from "../../sandbox/world/world";

/** A path of the management API from its parts, each of which may hold any character. */
export const apiPath = (...parts: string[]): string => `/api/${parts.map(encodeURIComponent).join("/")}`;

export const exchangePart = (name: string): string => (name === "" ? "amq.default" : name);

/** RabbitMQ gives some reasons as Erlang's terms. */
const TERMS: [term: RegExp, words: string][] = [
  [/^\["not_integer",(.*)\]$/s, "$1 is not a whole number."],
  [/^\["not_boolean",(.*)\]$/s, "$1 is neither true nor false."],
  [/^failed_to_parse_json: /, "That is not valid JSON: "],
  [/^not_json$/, "That is not a JSON object."],
  [/^(\w+)_not_string$/, "The $1 must be text."],
  [/^(\w+)_not_object$/, "The $1 must be a JSON object."],
  [/^\[\{key_missing,(\w+)\}.*/s, "The $1 is missing."],
  [/^(exchange|queue|vhost)_not_found$/, "That $1 no longer exists."],
  [/^Not Found$/, "That no longer exists."],
];

function inWords(reason: Json): string {
  const text = formatJson(reason);
  const known = TERMS.find(([term]) => term.test(text));
  return known ? text.replace(...known) : text;
}

/** Rejects with the broker's own reason. A string is sent as it is, anything else as JSON. */
export async function ask<Answer = undefined>(
  feed: BrokerFeed,
  method: string,
  path: string,
  body?: Json,
): Promise<Answer> {
  const response = await feed.manage({ method, path, body: body === undefined ? undefined : formatJson(body) });
  const isJson = response.body.startsWith("{") || response.body.startsWith("[");
  const answer: unknown = isJson ? JSON.parse(response.body) : undefined;
  if (response.status < 300) return answer as Answer;
  const { reason } = (answer ?? {}) as { reason?: Json };
  throw new Error(reason ? inWords(reason) : `The broker answered with status ${response.status}.`);
}

/** The API answers alike whether or not there was anything to do, so this looks, and rejects with `otherwise`. */
export async function askForChange(
  feed: BrokerFeed,
  request: [method: string, path: string, body: Json],
  otherwise: string,
  listing = apiPath("definitions"),
): Promise<void> {
  const look = async (): Promise<string> => JSON.stringify(await ask<Json>(feed, "GET", listing));
  const before = await look();
  await ask(feed, ...request);
  if ((await look()) === before) throw new Error(otherwise);
}

export function bindingsPath({ vhost, exchange, to }: Pick<Binding, "vhost" | "exchange" | "to">): string {
  return apiPath("bindings", vhost, "e", exchange, to.kind === "queue" ? "q" : "e", to.name);
}

export async function unbind(feed: BrokerFeed, binding: Binding): Promise<void> {
  type Listed = { routing_key: string; arguments: Json; properties_key: string };
  const sorted = (table: Json): string =>
    JSON.stringify(Object.entries(table ?? {}).toSorted(([a], [b]) => a.localeCompare(b)));
  const listed = await ask<Listed[]>(feed, "GET", bindingsPath(binding));
  const found = listed.find(
    (each) => each.routing_key === binding.key && sorted(each.arguments) === sorted(binding.arguments),
  );
  if (!found) throw new Error("That binding no longer exists.");
  await ask(feed, "DELETE", `${bindingsPath(binding)}/${encodeURIComponent(found.properties_key)}`);
}

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
