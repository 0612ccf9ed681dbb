// Puts `queues declare --name a` into the words of version 1.

import { AdminError, type AdminCommand } from "./command";
import { LISTS, OPERATIONS } from "./operations";

const SINGULAR: Record<string, string> = {
  policies: "policy",
  operator_policies: "operator_policy",
  streams: "queue",
  stream: "queue",
  shovels: "parameter",
};
const VERBS: Record<string, string> = {
  bind: "declare binding",
  unbind: "delete binding",
  declare_amqp091: "declare parameter",
  list_all: "list",
  list_in: "list",
  show: "list",
};
const COLUMNS: Record<string, string> = {
  queue_type: "type",
  exchange_type: "type",
  message_count: "messages",
  consumer_count: "consumers",
};
const SHOVEL_KEYS = {
  source_uri: "src-uri",
  source_queue: "src-queue",
  source_exchange: "src-exchange",
  source_exchange_routing_key: "src-exchange-key",
  destination_uri: "dest-uri",
  destination_queue: "dest-queue",
  destination_exchange: "dest-exchange",
  destination_exchange_routing_key: "dest-exchange-key",
  ack_mode: "ack-mode",
  reconnect_delay: "reconnect-delay",
};

export function isNoun(word = ""): boolean {
  return LISTS.has(word) || word === "streams" || word === "definitions";
}

function packShovel(values: Map<string, string>): void {
  const given = Object.entries(SHOVEL_KEYS).filter(([name]) => values.has(name));
  const value = given.map(([name, key]) => [
    key,
    key === "reconnect-delay" ? Number(values.get(name)) : values.get(name),
  ]);
  for (const [name] of given) values.delete(name);
  values.set("value", JSON.stringify(Object.fromEntries(value)));
}

/** Gives the arguments the names and the defaults that `OPERATIONS` expects. */
function translate(action: string, noun: string, values: Map<string, string>, vhost: string): void {
  const rename = (from: string, to: string): unknown =>
    values.has(from) && values.set(to, values.get(from)!).delete(from);
  const fallback = (name: string, value: string): unknown => values.has(name) || values.set(name, value);
  if (action === "declare queue") rename("type", "queue_type");
  if (action === "declare queue" && noun.startsWith("stream")) values.set("queue_type", "stream");
  if (action === "declare exchange") fallback("type", "direct");
  if (action === "declare user") fallback("tags", "");
  if (action === "publish") fallback("routing_key", "");
  if (action === "publish") fallback("payload", "test");
  if (values.get("exchange") === "") values.delete("exchange");
  if (action === "get") fallback("ack_mode", "ack_requeue_false");
  if (action === "get") rename("ack_mode", "ackmode");
  if (action.endsWith("permission")) values.set("vhost", vhost);
  if (action === "delete binding")
    values.set("properties_key", encodeURIComponent(values.get("routing_key") ?? "") || "~").delete("routing_key");
  if (noun === "shovels") values.set("component", "shovel");
  if (noun === "shovels" && action === "declare parameter") packShovel(values);
  rename("username", "user");
  rename("apply_to", "apply-to");
}

export function inVersion2(
  [first = "", second = ""]: string[],
  settings: Map<string, string>,
  flags: Map<string, string>,
): AdminCommand {
  const [noun, verb] = isNoun(first) ? [first, second] : [second, first];
  const values = new Map(Array.from(flags, ([name, value]) => [name.replaceAll("-", "_"), value]));
  const command = { version: 2 as const, settings, values };
  if (noun === "definitions" && /^(ex|im)port$/.test(verb))
    return { ...command, action: verb, words: [values.get("file") ?? "-"] };
  if ((VERBS[verb] ?? verb) === "list" && LISTS.has(noun) && values.size === 0) {
    const columns = settings.get("columns")?.split(",") ?? [];
    return { ...command, action: "list", words: [noun, ...columns.map((name) => COLUMNS[name] ?? name)] };
  }
  const action = VERBS[verb] ?? (OPERATIONS.has(verb) ? verb : `${verb} ${SINGULAR[noun] ?? noun.replace(/s$/, "")}`);
  if (!OPERATIONS.has(action))
    throw new AdminError(`'${first} ${second}' is not simulated. 'rabbitmqadmin --help' lists what is.`);
  translate(action, noun, values, settings.get("vhost") ?? "/");
  return { ...command, action, words: [] };
}
