import { type Field, type FieldTable, textOf } from "../../amqp/field-table";
import { decodeString } from "../../amqp/strings";
import { printField, printValue, TYPE_NAMES } from "../erlang-terms";
import { preconditionFailed } from "../errors";
import { MATCH_MODES, matchMode } from "./match-mode";

/** Equal for values that Erlang holds equal: integers of any width are, but 1 and 1.0 are not. */
function comparable(field: Field): string {
  if (field.type === "S") return `"${field.value}`;
  if (field.type === "x") return `"${decodeString(field.value)}`;
  return field.type === "A" || field.type === "F" ? printField(field).slice(6) : printValue(field);
}

/** A message's headers, ready to be tested against many bindings. */
export type ComparableHeaders = Map<string, string>;

export function comparableHeaders(headers: FieldTable | undefined): ComparableHeaders {
  // RabbitMQ turns a message's timestamps into milliseconds, and leaves a binding's in seconds.
  const value = (field: Field): string => (field.type === "T" ? String(field.value * 1000n) : comparable(field));
  return new Map(Array.from(headers ?? [], ([name, field]) => [name, value(field)]));
}

export function headersMatcher(args: FieldTable): (headers: ComparableHeaders) => boolean {
  const { any, counts } = matchMode(textOf(args.get("x-match")));
  const tests = [...args]
    .filter(([name]) => counts(name))
    .map(([name, field]): ((headers: ComparableHeaders) => boolean) => {
      const wanted = comparable(field);
      return field.type === "V" ? (headers) => headers.has(name) : (headers) => headers.get(name) === wanted;
    });
  return any ? (headers) => tests.some((test) => test(headers)) : (headers) => tests.every((test) => test(headers));
}

export function checkMatchMode(args: FieldTable): void {
  const field = args.get("x-match");
  if (!field) return;
  if (field.type !== "S") {
    const found = `${TYPE_NAMES[field.type]} (value ${printValue(field)})`;
    throw preconditionFailed(`Invalid x-match field type ${found}; expected longstr`);
  }
  if (!MATCH_MODES.includes(field.value)) {
    const expected = "all, any, all-with-x, or any-with-x";
    throw preconditionFailed(`Invalid x-match field value ${printValue(field)}; expected ${expected}`);
  }
}
