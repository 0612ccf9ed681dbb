import { formatDuration } from "../../../sandbox/text/quantities";
import { alternateExchangeOf, queueSetting } from "../../../sandbox/world/settings";
import type { Exchange, Queue } from "../../../sandbox/world/world";

export interface Feature {
  short: string;
  meaning: string;
}

const QUEUE_SETTINGS: Record<string, (value: string) => Feature> = {
  "message-ttl": (ms) => ({
    short: `TTL ${formatDuration(Number(ms))}`,
    meaning: `A message expires after waiting ${formatDuration(Number(ms))}.`,
  }),
  "max-length": (count) => ({ short: `max ${count}`, meaning: `It holds at most ${count} ready messages.` }),
  "max-length-bytes": (bytes) => ({ short: `max ${bytes} B`, meaning: `Ready bodies total at most ${bytes} bytes.` }),
  overflow: (mode) => ({ short: mode, meaning: `When it is full, it follows the rule ${mode}.` }),
  "dead-letter-exchange": (name) => ({
    short: "DLX",
    meaning: `Rejected and expired messages go to ${name === "" ? "the default exchange" : `the exchange ${name}`}.`,
  }),
  "dead-letter-routing-key": (key) => ({ short: "DLK", meaning: `Dead letters get the routing key ${key}.` }),
  "max-priority": (top) => ({ short: `priority ${top}`, meaning: `Higher priorities, up to ${top}, leave first.` }),
  "delivery-limit": (count) => ({ short: `limit ${count}`, meaning: `A message may come back ${count} times.` }),
  "single-active-consumer": () => ({ short: "SAC", meaning: "Only one consumer at a time receives messages." }),
  expires: (ms) => ({
    short: `expires ${formatDuration(Number(ms))}`,
    meaning: `It is deleted when unused for ${formatDuration(Number(ms))}.`,
  }),
};

export function queueFeatures(queue: Queue): Feature[] {
  const { queueType, durable, exclusive, autoDelete } = queue.declared;
  const features: Feature[] = [];
  if (queueType === "quorum") features.push({ short: "quorum", meaning: "A replicated queue, always durable." });
  else if (queueType === "stream") features.push({ short: "stream", meaning: "A log: reading removes nothing." });
  else if (durable)
    features.push({ short: "durable", meaning: "It survives a restart, with its persistent messages." });
  else if (!exclusive) features.push({ short: "transient", meaning: "A restart of the broker deletes it." });
  if (exclusive) features.push({ short: "exclusive", meaning: "It belongs to one connection, and goes with it." });
  if (autoDelete) features.push({ short: "auto-delete", meaning: "It is deleted when its last consumer leaves." });
  for (const [name, describe] of Object.entries(QUEUE_SETTINGS)) {
    const value = queueSetting(queue, name);
    if (value === undefined || value === false) continue;
    features.push(describe(typeof value === "string" ? value : JSON.stringify(value)));
  }
  return features;
}

export function exchangeFeatures(exchange: Exchange): Feature[] {
  const { durable, autoDelete, internal } = exchange.declared;
  const alternate = alternateExchangeOf(exchange);
  return [
    durable
      ? { short: "durable", meaning: "It survives a restart." }
      : { short: "transient", meaning: "A restart of the broker deletes it." },
    autoDelete && { short: "auto-delete", meaning: "It is deleted when its last binding goes." },
    internal && { short: "internal", meaning: "Only other exchanges may send to it." },
    alternate !== undefined && { short: "AE", meaning: `What it cannot route goes to the exchange ${alternate}.` },
  ].filter((feature) => feature !== false);
}
