import { AmqpError } from "../../amqp/amqp-error";
import type { Fetched } from "../../broker";
import { decodeUtf8 } from "../../bytes/text";
import type { Json, JsonTable, MessageProperties } from "../../events/values";
import { toBase64 } from "../../bytes/base64";
import { parseBase64 } from "../json";
import type { ManagementResponse } from "../http";
import { Body } from "./body";
import type { Call, Routes } from "./call";
import { badRequest, jsonResponse, notAuthorised } from "./responses";
import { exchangeOf, queueOf } from "./topology-routes";

/** Each property's name in the API, in RabbitMQ's order, with our name and how to read it. */
const PROPERTIES = [
  ["app_id", "appId", "text"],
  ["user_id", "userId", "text"],
  ["type", "type", "text"],
  ["timestamp", "timestamp", "integer"],
  ["message_id", "messageId", "text"],
  ["expiration", "expiration", "text"],
  ["reply_to", "replyTo", "text"],
  ["correlation_id", "correlationId", "text"],
  ["priority", "priority", "integer"],
  ["delivery_mode", "deliveryMode", "integer"],
  ["headers", "headers", "table"],
  ["content_encoding", "contentEncoding", "text"],
  ["content_type", "contentType", "text"],
] as const satisfies [string, keyof MessageProperties, keyof Body][];

const ACK_MODES = new Map<string, "requeue" | "ack" | "reject">([
  ["ack_requeue_true", "requeue"],
  ["ack_requeue_false", "ack"],
  ["reject_requeue_true", "requeue"],
  ["reject_requeue_false", "reject"],
]);

function readProperties(fields: JsonTable): MessageProperties {
  const body = new Body(JSON.stringify(fields));
  const given = PROPERTIES.filter(([name]) => body.has(name));
  return Object.fromEntries(given.map(([name, ours, kind]) => [ours, body[kind](name)]));
}

function propertiesView(properties: MessageProperties): Json {
  const entries = PROPERTIES.flatMap(([name, ours]) =>
    properties[ours] === undefined ? [] : [[name, properties[ours]]],
  );
  // RabbitMQ writes an empty table as a list.
  return entries.length > 0 ? (Object.fromEntries(entries) as JsonTable) : [];
}

function readPayload(body: Body): Uint8Array {
  const [payload, encoding] = [body.text("payload"), body.text("payload_encoding")];
  if (encoding === "string") return new TextEncoder().encode(payload);
  if (encoding !== "base64") throw badRequest(["unsupported_encoding", encoding]);
  const bytes = parseBase64(payload);
  if (!bytes) throw badRequest(["not_base64", payload]);
  return bytes;
}

function payloadView(bytes: Uint8Array, encoding: string): JsonTable {
  const payload = encoding === "auto" ? decodeUtf8(bytes) : undefined;
  if (payload !== undefined) return { payload, payload_encoding: "string" };
  return { payload: toBase64(bytes), payload_encoding: "base64" };
}

function publish(call: Call): ManagementResponse {
  const exchange = exchangeOf(call, "exchange_not_found").name;
  const body = call.body("routing_key", "properties", "payload", "payload_encoding");
  const message = {
    exchange,
    routingKey: body.text("routing_key"),
    properties: readProperties(body.table("properties")),
    body: readPayload(body),
  };
  if (call.broker.memory.alarm) throw badRequest("Unable to publish message. A memory alarm is in effect.");
  try {
    const { routed, accepted } = call.vhost().publish(message, call.client);
    if (!accepted) throw badRequest("rejected Unable to publish message. Check queue limits.");
    return jsonResponse({ routed });
  } catch (error) {
    throw error instanceof AmqpError ? badRequest(`${error.code} ${error.message}`) : error;
  }
}

function get(call: Call): ManagementResponse {
  const queue = queueOf(call, "queue_not_found");
  const body = call.body("ackmode", "count", "encoding");
  if (!call.mayEnter(call.vhost())) throw notAuthorised("Access refused.");
  const mode = ACK_MODES.get(body.text("ackmode"));
  if (!mode) {
    const valid = [...ACK_MODES.keys()].join(", ");
    throw badRequest(`Invalid ackmode value: ${body.text("ackmode")}. Valid values are: ${valid}`);
  }
  const encoding = body.text("encoding");
  if (encoding !== "auto" && encoding !== "base64")
    throw badRequest("Unsupported encoding. Please use auto or base64.");
  const keptBytes = Math.max(0, body.integer("truncate", Infinity));

  const view = (message: Fetched): JsonTable => ({
    payload_bytes: message.body.length,
    redelivered: message.redelivered,
    exchange: message.exchange,
    routing_key: message.routingKey,
    message_count: message.remaining,
    properties: propertiesView(message.properties),
    ...payloadView(message.body.subarray(0, keptBytes), encoding),
  });
  try {
    return jsonResponse(
      call
        .vhost()
        .get(queue.name, { count: body.integer("count"), mode }, call.client)
        .map(view),
    );
  } catch (error) {
    if (!(error instanceof AmqpError)) throw error;
    throw error.code === 403 ? notAuthorised(error.message) : badRequest(`${error.code} ${error.reason}`);
  }
}

export const MESSAGE_ROUTES: Routes = {
  "exchanges/:vhost/:exchange/publish": { POST: publish },
  "queues/:vhost/:queue/get": { POST: get },
};
