import type { Json, JsonTable } from "../../events/values";
import { printBinary } from "../erlang-terms";
import { preconditionFailed } from "../errors";
import { printJson } from "../policy";
import { parseShovelUri, type ShovelUri } from "./uri";

export interface End {
  uris: ShovelUri[];
  queue: string | undefined;
  queueArguments: JsonTable;
  isPredeclared: boolean;
  exchange: string | undefined;
  key: string | undefined;
}

export interface ShovelDefinition {
  /** As it was given. */
  value: JsonTable;
  source: End;
  destination: End;
  ackMode: string;
  prefetch: number;
  reconnectMs: number;
  /** Infinity for never. */
  deleteAfter: number | "queue-length";
  consumerArguments: JsonTable;
  publishProperties: JsonTable;
  addsTrail: boolean;
  addsTimestamp: boolean;
}

/** Gives what the value should be, if it is not. */
type Rule = (value: Json) => string | false;
const typed =
  (type: string, noun: string): Rule =>
  (value) =>
    (typeof value !== type || value === null) && noun;
const oneOf =
  (...choices: string[]): Rule =>
  (value) =>
    !choices.includes(value as string) && `one of [${choices.map((choice) => printBinary(choice)).join(",")}]`;
const [text, number, flag, table] = [
  typed("string", "binary"),
  typed("number", "a number"),
  typed("boolean", "boolean"),
  typed("object", "a map"),
];
const uris: Rule = (value) => {
  const parsed = [value].flat().map((each) => (typeof each === "string" ? parseShovelUri(each) : undefined));
  if (parsed.length === 0 || parsed.includes(undefined)) return "an AMQP URI";
  return parsed.some((uri) => uri!.isSecure) && "amqp://, since a simulated shovel has no TLS";
};
const deleteAfter: Rule = (value) =>
  !(Number.isInteger(value) && Number(value) >= 0) &&
  oneOf("never", "queue-length")(value) &&
  'number, "never" or "queue-length"';
// AMQP 1.0 is not simulated, and the local protocol does what a direct connection does.
const protocol = oneOf("amqp091", "local");

const endRules = (side: string): [string, Rule][] =>
  Object.entries({
    uri: uris,
    protocol,
    queue: text,
    "queue-args": table,
    predeclared: flag,
    exchange: text,
    "exchange-key": text,
  }).map(([name, rule]) => [`${side}-${name}`, rule]);

const RULES = new Map<string, Rule>([
  ...endRules("src"),
  ...endRules("dest"),
  ...Object.entries({
    "ack-mode": oneOf("no-ack", "on-publish", "on-confirm"),
    "reconnect-delay": number,
    "src-prefetch-count": number,
    "src-delete-after": deleteAfter,
    "src-consumer-args": table,
    "dest-publish-properties": table,
    "dest-add-forward-headers": flag,
    "dest-add-timestamp-header": flag,
  }),
]);

/** The names that older releases used, which still work. */
const OLD_NAMES = new Map([
  ["prefetch-count", "src-prefetch-count"],
  ["delete-after", "src-delete-after"],
  ["publish-properties", "dest-publish-properties"],
  ["add-forward-headers", "dest-add-forward-headers"],
  ["add-timestamp-header", "dest-add-timestamp-header"],
]);

function problemsOf(name: string, given: JsonTable): string[] {
  const has = (key: string): boolean => Object.hasOwn(given, key);
  const unknown = Object.entries(given).filter(([key]) => !RULES.has(key));
  return [
    !has("src-queue") && !has("src-exchange") && "Must specify 'src-exchange' or 'src-queue'",
    ...["src", "dest"].map(
      (side) =>
        has(`${side}-queue`) && has(`${side}-exchange`) && `Cannot specify '${side}-exchange' and '${side}-queue'`,
    ),
    given["ack-mode"] === "no-ack" &&
      typeof given["src-delete-after"] === "number" &&
      "Cannot specify 'no-ack' and numerical 'delete-after'",
    unknown.length > 0 &&
      `Unrecognised terms [${unknown.map(([key, value]) => `{${printBinary(key)},${printJson(value)}}`).join(",")}] in ${name}`,
    ...["dest-uri", "src-uri"].map((key) => !has(key) && `Key "${key}" not found in ${name}`),
    ...Object.entries(given).map(([key, value]) => {
      const wanted = RULES.get(key)?.(value) ?? false;
      return wanted && `${key} should be ${wanted}, actually was ${printJson(value)}`;
    }),
  ].filter((problem) => typeof problem === "string");
}

export function readDefinition(name: string, value: JsonTable): ShovelDefinition {
  const given: JsonTable = Object.fromEntries(
    Object.entries(value).map(([key, each]) => [OLD_NAMES.get(key) ?? key, each]),
  );
  const problems = problemsOf(name, given);
  if (problems.length > 0) throw preconditionFailed(problems.join("\n"));
  const endOf = (side: string): End => ({
    uris: [given[`${side}-uri`]].flat().map((uri) => parseShovelUri(uri as string)!),
    queue: given[`${side}-queue`] as string | undefined,
    queueArguments: (given[`${side}-queue-args`] ?? {}) as JsonTable,
    isPredeclared: given[`${side}-predeclared`] === true,
    exchange: given[`${side}-exchange`] as string | undefined,
    key: given[`${side}-exchange-key`] as string | undefined,
  });
  const after = (given["src-delete-after"] ?? "never") as number | "never" | "queue-length";
  const properties = Object.entries(given["dest-publish-properties"] ?? {});
  return {
    value,
    source: endOf("src"),
    destination: endOf("dest"),
    ackMode: (given["ack-mode"] ?? "on-confirm") as string,
    prefetch: Math.min(Math.max(0, Math.trunc(Number(given["src-prefetch-count"] ?? 1000))), 65_535),
    reconnectMs: Number(given["reconnect-delay"] ?? 5) * 1000,
    deleteAfter: after === "never" ? Infinity : after,
    consumerArguments: (given["src-consumer-args"] ?? {}) as JsonTable,
    publishProperties: Object.fromEntries(
      properties.map(([key, each]) => [key.replace(/_(.)/, (_, letter: string) => letter.toUpperCase()), each]),
    ) as JsonTable,
    addsTrail: given["dest-add-forward-headers"] === true,
    addsTimestamp: given["dest-add-timestamp-header"] === true,
  };
}
