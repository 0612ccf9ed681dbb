// A definitions file as RabbitMQ 3 and 4 export it, from the API or from rabbitmqctl, and as people write it by hand.

import * as z from "zod/mini";
import { asText, whyNotText } from "../../bytes/text";
import type { JsonTable } from "../../events/values";
import { isTable, parseJsonObject, tagList } from "../json";
import { pastedTextHint } from "../../text/pasted-text";

/** The file was refused, and nothing has changed. */
export class DefinitionsError extends Error {}

const text = z.string("must be text");
const optionalText = z.pipe(
  z.nullish(text),
  z.transform((value) => value ?? undefined),
);
const tags = z.pipe(
  z.nullish(z.union([text, z.array(text)], "must be a list of texts")),
  z.transform((value) => (value == null ? undefined : tagList(value))),
);

/** RabbitMQ writes an empty table as `[]` in places. */
const table = z.pipe(
  z.transform((value) => (value == null || (Array.isArray(value) && value.length === 0) ? {} : value)),
  z.custom<JsonTable>(isTable, "must be an object"),
);

function flag(fallback: boolean): z.ZodMiniType<boolean> {
  return z._default(
    z.union([z.boolean(), z.stringbool({ truthy: ["true"], falsy: ["false"] })], "must be true or false"),
    fallback,
  );
}

function listOf<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>[]> {
  return z._default(z.array(z.object(shape, "must be an object"), "must be a list"), []);
}

const vhostMetadata = { description: optionalText, tags, default_queue_type: optionalText };
const inVhost = { vhost: optionalText };
const declared = { ...inVhost, name: text, durable: flag(true), auto_delete: flag(false), arguments: table };

const SECTIONS = {
  users: listOf({
    name: text,
    password: optionalText,
    password_hash: optionalText,
    hashing_algorithm: optionalText,
    tags,
    limits: table,
  }),
  vhosts: listOf({
    name: text,
    ...vhostMetadata,
    metadata: z.pipe(table, z.object(vhostMetadata)),
    limits: z.optional(z.unknown()),
  }),
  permissions: listOf({ user: text, vhost: text, configure: text, write: text, read: text }),
  topic_permissions: listOf({ user: text, vhost: text, exchange: text, write: text, read: text }),
  parameters: listOf({ ...inVhost, component: text, name: text, value: table }),
  policies: listOf({
    ...inVhost,
    name: text,
    pattern: text,
    "apply-to": optionalText,
    priority: z.optional(z.int("must be a whole number, without quotes")),
    definition: table,
  }),
  queues: listOf({ ...declared, type: optionalText }),
  exchanges: listOf({ ...declared, type: text, internal: flag(false) }),
  bindings: listOf({
    ...inVhost,
    source: text,
    destination: text,
    destination_type: z.enum(["queue", "exchange"], 'must be "queue" or "exchange"'),
    routing_key: optionalText,
    arguments: table,
  }),
};

const schema = z.object(SECTIONS);
export type Definitions = z.output<typeof schema>;

export function checkDefinitions(document: JsonTable): Definitions {
  const keys = Object.keys(document);
  const known = [...Object.keys(SECTIONS), "global_parameters", "rabbit_version", "rabbitmq_version"];
  const miscased = keys.find((key) => !known.includes(key) && known.includes(key.trim().toLowerCase()));
  if (miscased) throw new DefinitionsError(`"${miscased}" must be written "${miscased.trim().toLowerCase()}".`);
  if (keys.length > 0 && !keys.some((key) => known.includes(key))) {
    throw new DefinitionsError(`This is not a definitions file: it has none of ${Object.keys(SECTIONS).join(", ")}.`);
  }
  const result = schema.safeParse(document, { reportInput: true });
  if (result.success) return result.data;
  const { path, message, input } = result.error.issues[0]!;
  throw new DefinitionsError(`${z.core.toDotPath(path)} ${input === undefined ? "is missing" : message}.`);
}

export function parseDefinitions(bytes: Uint8Array): Definitions {
  const json = asText(bytes);
  if (json === undefined) throw new DefinitionsError(whyNotText(bytes));
  try {
    return checkDefinitions(parseJsonObject(json));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new DefinitionsError(`failed_to_parse_json: ${error.message}${pastedTextHint(json)}`);
  }
}
