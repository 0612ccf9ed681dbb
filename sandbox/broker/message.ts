import { type Field, type FieldTable, sortedTable } from "../amqp/field-table";
import { type BasicProperties, decodeProperties, encodeProperties } from "../amqp/properties";
import { encodeString } from "../amqp/strings";
import type { DeathReason } from "../events/broker-events";
import type { MessageProperties } from "../events/values";
import { printList, TYPE_NAMES } from "./erlang-terms";
import { preconditionFailed } from "./errors";
import { propertiesToJson } from "./json-table";

/** Ten years: the longest TTL that RabbitMQ takes. */
export const MAX_TTL_MS = 315_360_000_000;
export const NO_KEYS: readonly string[] = [];

/** A message's properties in the bytes that consumers get, beside the few values that the broker acts on. */
export class Properties {
  /** How many stored messages share them. */
  holders = 0;
  readonly bytes: Uint8Array;
  readonly persistent: boolean;
  readonly priority: number | undefined;
  readonly ttlMs: number | undefined;
  readonly replyTo: string | undefined;
  readonly userId: string | undefined;
  readonly cc: readonly string[];
  readonly bcc: readonly string[];

  /** `encoded` are the bytes that `fields` came from. They are kept unless RabbitMQ would change something. */
  constructor(fields: BasicProperties, encoded?: Uint8Array) {
    this.persistent = fields.deliveryMode === 2;
    this.priority = fields.priority;
    this.ttlMs = fields.expiration === undefined ? undefined : parseExpiration(fields.expiration);
    this.replyTo = fields.replyTo;
    this.userId = fields.userId;
    this.cc = routesIn(fields.headers, "CC");
    this.bcc = routesIn(fields.headers, "BCC");

    const headers = fields.headers && outgoingHeaders(fields.headers);
    const expiration = this.ttlMs?.toString();
    const unchanged = headers === fields.headers && expiration === fields.expiration;
    this.bytes = encoded && unchanged ? encoded : encodeProperties({ ...fields, headers, expiration });
  }

  decode(): BasicProperties {
    return decodeProperties(this.bytes);
  }

  toJson(): MessageProperties {
    return propertiesToJson(this.decode());
  }

  /** The bytes with more headers, for a single delivery. */
  bytesWith(...headers: [string, Field][]): Uint8Array {
    const fields = this.decode();
    return encodeProperties({ ...fields, headers: sortedTable([...(fields.headers ?? []), ...headers]) });
  }
}

/** One line of `x-death`: how often a message left one queue for one reason. */
export interface Death {
  queue: string;
  reason: DeathReason;
  count: number;
  firstAtMs: number;
  exchange: string;
  routingKeys: readonly string[];
  ttlMs: number | undefined;
}

/** What a dead letter remembers. The broker keeps it beside the headers, which a client can forge. */
export interface History {
  /** The latest first. */
  deaths: Death[];
  first: Death;
  bcc: readonly string[];
  /** See `Entry.failures`. */
  failures: number;
  /** Shared by all that descend from one message since its last rejection. */
  lineage: { letters: number };
}

/** Shared by every queue that holds a copy. */
export class Message {
  /** How many queues and transactions hold it. */
  holders = 0;

  constructor(
    readonly id: number,
    readonly exchange: string,
    readonly routingKey: string,
    /** The CC and BCC keys, which route as the routing key does. */
    readonly extraKeys: readonly string[],
    readonly properties: Properties,
    readonly body: Uint8Array,
    readonly history?: History,
  ) {}
}

function parseExpiration(text: string): number {
  const [, digits, rest] = /^([+-]?\d+)?(.*)$/s.exec(text)!;
  const invalid = (cause: string): Error => preconditionFailed(`invalid expiration '${text}': ${cause}`);
  if (digits === undefined) throw invalid("no_integer");
  if (rest) throw invalid(`{leftover_string,${printList([...encodeString(rest)])}}`);
  const problem = ttlProblem(BigInt(digits));
  if (problem) throw invalid(problem);
  return Math.abs(Number(digits));
}

export function ttlProblem(ms: number | bigint): string | undefined {
  if (ms < 0) return `{value_negative,${ms}}`;
  return ms > MAX_TTL_MS ? `{value_too_large,${ms}}` : undefined;
}

function routesIn(headers: FieldTable | undefined, name: "CC" | "BCC"): readonly string[] {
  const field = headers?.get(name);
  if (!field) return NO_KEYS;
  if (field.type !== "A") {
    throw preconditionFailed(`invalid message: {unacceptable_type_in_header,"${name}",${TYPE_NAMES[field.type]}}`);
  }
  return field.value.flatMap((item) => (item.type === "S" ? item.value : []));
}

/** RabbitMQ hides BCC and delivers headers sorted by name. Returns the same table if it is already so. */
function outgoingHeaders(headers: FieldTable): FieldTable {
  let previous = "";
  for (const name of headers.keys()) {
    if (name < previous || name === "BCC") return sortedTable([...headers].filter(([other]) => other !== "BCC"));
    previous = name;
  }
  return headers;
}
