import type { Json } from "../../sandbox/events/values";
import type { BrokerFeed } from "../../sandbox/host/api";
import { formatJson } from "./format";
import type { Binding } from "../../sandbox/world/world";

/** A path of the management API from its parts, each of which may hold any character. */
export const apiPath = (...parts: string[]): string => `/api/${parts.map(encodeURIComponent).join("/")}`;

export const exchangePart = (name: string): string => (name === "" ? "amq.default" : name);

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
  throw new Error(reason ? formatJson(reason) : `The broker answered with status ${response.status}.`);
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
