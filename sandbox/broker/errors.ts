import { AmqpError } from "../amqp/amqp-error";
import type { Field, FieldTable } from "../amqp/field-table";
import { decodeString } from "../amqp/strings";
import { printValue, TYPE_NAMES } from "./erlang-terms";

/** A queue or an exchange, which need not exist. */
export interface Resource {
  kind: "queue" | "exchange";
  name: string;
  vhost: { name: string };
}

export function describe({ kind, name, vhost }: Resource): string {
  return `${kind} '${name}' in vhost '${vhost.name}'`;
}

export function notFound(resource: Resource): AmqpError {
  return new AmqpError("NOT_FOUND", `no ${describe(resource)}`);
}

export function preconditionFailed(reason: string): AmqpError {
  return new AmqpError("PRECONDITION_FAILED", reason);
}

export function notImplemented(reason: string): AmqpError {
  return new AmqpError("NOT_IMPLEMENTED", reason);
}

/** Input on which RabbitMQ's channel crashes. The client learns nothing more, but the event log has the cause. */
export class ChannelCrash extends AmqpError {
  constructor(cause: string) {
    super("INTERNAL_ERROR", cause);
  }

  override get replyText(): string {
    return "INTERNAL_ERROR";
  }
}

function inequivalent(resource: Resource, name: string, received: string, current: string): AmqpError {
  return preconditionFailed(
    `inequivalent arg '${name}' for ${describe(resource)}: received ${received} but current is ${current}`,
  );
}

/** A redeclaration must repeat each setting. */
export function assertSame<Value extends string | boolean>(
  resource: Resource,
  name: string,
  received: Value,
  current: Value,
): void {
  if (received !== current) throw inequivalent(resource, name, `'${received}'`, `'${current}'`);
}

/** Values are compared as they print, so the width of an integer does not matter. */
export function assertSameArguments(
  resource: Resource,
  names: readonly string[],
  received: FieldTable,
  current: FieldTable,
): void {
  for (const name of names) {
    const [ours, theirs] = [current.get(name), received.get(name)];
    if (ours && theirs) {
      if (printValue(ours) === printValue(theirs) && plain(ours) === plain(theirs)) continue;
      throw inequivalent(resource, name, `'${plain(theirs)}'`, `'${plain(ours)}'`);
    }
    if (ours || theirs) throw inequivalent(resource, name, typed(theirs), typed(ours));
  }
}

function plain(field: Field): string {
  if (field.type === "x") return decodeString(field.value);
  return field.type === "S" ? field.value : printValue(field);
}

function typed(field: Field | undefined): string {
  if (!field) return "none";
  return `the value '${plain(field)}' of type '${TYPE_NAMES[field.type]}'`;
}
