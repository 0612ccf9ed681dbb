import { MalformedBytes } from "../amqp/amqp-error";
import { checkDepth, type Field, type FieldTable, longField, textField } from "../amqp/field-table";
import { type BasicProperties, PROPERTIES } from "../amqp/properties";
import { decodeString, encodeString } from "../amqp/strings";
import type { Json, JsonTable, MessageProperties } from "../events/values";
import { preconditionFailed } from "./errors";

/** Types values as RabbitMQ's management API does: a whole number is a long, any other a double. */
export function tableFromJson(json: JsonTable): FieldTable {
  try {
    return entriesFromJson(json, 1);
  } catch (error) {
    throw error instanceof MalformedBytes ? preconditionFailed(error.message) : error;
  }
}

function entriesFromJson(json: JsonTable, depth: number): FieldTable {
  return new Map(Object.entries(json).map(([name, value]) => [checkShort("name", name), fieldFromJson(value, depth)]));
}

function fieldFromJson(value: Json, depth: number): Field {
  checkDepth(depth);
  if (value == null) return { type: "V", value: null };
  if (Array.isArray(value)) return { type: "A", value: value.map((item) => fieldFromJson(item, depth + 1)) };
  switch (typeof value) {
    case "string":
      return textField(value);
    case "boolean":
      return { type: "t", value };
    case "number":
      return Number.isSafeInteger(value) ? longField(value) : { type: "d", value };
    default:
      return { type: "F", value: entriesFromJson(value, depth + 1) };
  }
}

export function tableToJson(table: FieldTable): JsonTable {
  return table.size === 0 ? {} : Object.fromEntries(Array.from(table, ([name, field]) => [name, fieldToJson(field)]));
}

export function fieldToJson(field: Field): Json {
  switch (field.type) {
    case "l":
    case "T":
      return Number(field.value);
    case "f":
    case "d":
      return Number.isFinite(field.value) ? field.value : String(field.value);
    case "D":
      return field.value.digits / 10 ** field.value.scale;
    case "x":
      return decodeString(field.value);
    case "A":
      return field.value.map(fieldToJson);
    case "F":
      return tableToJson(field.value);
    default:
      return field.value;
  }
}

export function propertiesToJson(properties: BasicProperties): MessageProperties {
  const { headers, timestamp, clusterId: _unused, ...plain } = properties;
  const json: MessageProperties = plain;
  if (headers) json.headers = tableToJson(headers);
  if (timestamp !== undefined) json.timestamp = Number(timestamp);
  return json;
}

export function propertiesFromJson(json: MessageProperties): BasicProperties {
  for (const [name, domain] of Object.entries(PROPERTIES)) {
    const value = json[name as keyof MessageProperties];
    if (value === undefined || domain === "table") continue;
    const max = domain === "octet" ? 255 : Number.MAX_SAFE_INTEGER;
    if (domain === "shortstr") {
      if (typeof value !== "string") throw preconditionFailed(`property ${name} must be a string`);
      checkShort(`property ${name}`, value);
    } else if (typeof value !== "number" || !Number.isInteger(value) || value < 0 || value > max) {
      throw preconditionFailed(`property ${name} must be a whole number from 0 to ${max}`);
    }
  }
  const { headers, timestamp, ...plain } = json;
  return {
    ...plain,
    headers: headers && tableFromJson(headers),
    timestamp: timestamp === undefined ? undefined : BigInt(timestamp),
  };
}

/** Text that did not come over the wire may be too long to go out on it. */
export function checkShort(what: string, text: string): string {
  if (text.length * 3 <= 255 || encodeString(text).length <= 255) return text;
  throw preconditionFailed(`${what} '${text.slice(0, 20)}...' is longer than 255 bytes`);
}
