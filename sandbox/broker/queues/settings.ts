import { type FieldTable, integerOf, textOf } from "../../amqp/field-table";
import type { QueueType } from "../../events/broker-events";
import type { JsonTable } from "../../events/values";
import { parseAgeMs, RETRY_TYPES } from "./arguments";

/** What a queue's arguments and its policy come to together. Infinity stands for no limit. */
export interface Settings {
  expiresMs: number;
  messageTtlMs: number;
  maxLength: number;
  maxBytes: number;
  overflow: string;
  deadLetterExchange: string | undefined;
  deadLetterKey: string | undefined;
  /** Dead letters wait in the queue until another queue has taken them. */
  atLeastOnce: boolean;
  deliveryLimit: number;
  consumerTimeoutMs: number | undefined;
  disconnectedTimeoutMs: number | undefined;
  /** Which returned messages are held back, and for how long. */
  retry: { type: string; minMs: number; maxMs: number } | undefined;
  maxAgeMs: number;
  segmentBytes: number;
}

const DEFAULT_DELIVERY_LIMIT = 20;
const DEFAULT_SEGMENT_BYTES = 500_000_000;

/** Of two numbers the lower wins. Otherwise the argument does, save for a quorum queue's overflow mode. */
export function resolveSettings(type: QueueType, args: FieldTable, policy: JsonTable = {}): Settings {
  const numbers = (name: string): number[] =>
    [integerOf(args.get(`x-${name}`)), policy[name]].filter((value) => typeof value === "number");
  const texts = (name: string): string[] =>
    [textOf(args.get(`x-${name}`)), policy[name]].filter((value) => typeof value === "string");
  const lowest = (name: string): number => Math.min(...numbers(name));
  const lowestOr = <Default>(name: string, otherwise: Default): number | Default =>
    numbers(name).length > 0 ? lowest(name) : otherwise;

  const overflow = texts("overflow").at(type === "quorum" ? -1 : 0) ?? "drop-head";
  const deliveryLimits = numbers("delivery-limit");
  const retryType = texts("delayed-retry-type").at(-1) ?? "";
  const minMs = lowestOr("delayed-retry-min", 0);
  const maxMs = Math.max(0, lowestOr("delayed-retry-max", 0)) || minMs;
  return {
    expiresMs: lowest("expires"),
    messageTtlMs: lowest("message-ttl"),
    maxLength: lowest("max-length"),
    maxBytes: lowest("max-length-bytes"),
    overflow: type === "quorum" && overflow === "reject-publish-dlx" ? "drop-head" : overflow,
    deadLetterExchange: texts("dead-letter-exchange")[0],
    deadLetterKey: texts("dead-letter-routing-key")[0],
    atLeastOnce: texts("dead-letter-strategy")[0] === "at-least-once" && overflow === "reject-publish",
    // A negative limit turns it off.
    deliveryLimit:
      deliveryLimits.length > 0 ? Math.min(...deliveryLimits.filter((limit) => limit >= 0)) : DEFAULT_DELIVERY_LIMIT,
    consumerTimeoutMs: lowestOr("consumer-timeout", undefined),
    disconnectedTimeoutMs: lowestOr("consumer-disconnected-timeout", undefined),
    retry: RETRY_TYPES.includes(retryType) && minMs > 0 ? { type: retryType, minMs, maxMs } : undefined,
    maxAgeMs: Math.min(...texts("max-age").map((age) => parseAgeMs(age) ?? Infinity)),
    segmentBytes: lowestOr("stream-max-segment-size-bytes", DEFAULT_SEGMENT_BYTES),
  };
}
