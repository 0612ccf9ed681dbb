import { AmqpError } from "../amqp/amqp-error";
import { type FieldTable } from "../amqp/field-table";
import type { Node } from "./cluster/node";
import type { Connection } from "./connection/connection";
import { TYPE_NAMES } from "./erlang-terms";
import { describe, preconditionFailed, type Resource } from "./errors";
import { matchesPattern } from "./pattern";
import type { Queue } from "./queues/queue";
import type { Exchange } from "./routing/exchange";
import type { Permissions, TopicPermissions, User } from "./users";

/** Who asks for an operation. Without a user nothing is checked; without a connection it is an administrator. */
export interface Client {
  readonly user?: User;
  readonly connection?: Connection;
  /** Where it is asked. Without a node, nothing is ever out of reach. */
  readonly node?: Node;
}

function allows(pattern: string | undefined, name: string): boolean {
  if (pattern === undefined) return false;
  return pattern === ".*" || matchesPattern(pattern || "^$", name);
}

export function checkPermission({ user }: Client, permission: keyof Permissions, resource: Resource): void {
  if (!user) return;
  const { kind, vhost } = resource;
  const name = kind === "exchange" && resource.name === "" ? "amq.default" : resource.name;
  if (allows(user.permissions.get(vhost.name)?.[permission], name)) return;
  const refused = `${permission} access to ${describe({ kind, name, vhost })} refused for user '${user.name}'`;
  throw new AmqpError("ACCESS_REFUSED", refused);
}

export function checkSomePermission(client: Client, resource: Resource): void {
  const granted = client.user?.permissions.get(resource.vhost.name);
  if (allows(granted?.read, resource.name) || allows(granted?.write, resource.name)) return;
  checkPermission(client, "configure", resource);
}

export function checkTopic(
  { user }: Client,
  permission: keyof TopicPermissions,
  exchange: Exchange,
  key: string,
): void {
  if (!user || exchange.type !== "topic") return;
  const vhost = exchange.vhost.name;
  const pattern = user.topicPermissions.get(vhost)?.get(exchange.name)?.[permission];
  if (pattern === undefined) return;
  if (
    allows(
      pattern.replaceAll("{username}", () => user.name).replaceAll("{vhost}", () => vhost),
      key,
    )
  )
    return;
  const refused = `${permission} access to topic '${key}' in ${describe(exchange)} refused for user '${user.name}'`;
  throw new AmqpError("ACCESS_REFUSED", refused);
}

/** Naming a dead-letter or alternate exchange moves messages, so it takes the rights of a binding. */
export function checkForwarding(client: Client, from: Resource, args: FieldTable, argument: string): void {
  const field = args.get(argument);
  if (!field) return;
  if (field.type !== "S") {
    throw preconditionFailed(`invalid type '${TYPE_NAMES[field.type]}' for arg '${argument}' in ${describe(from)}`);
  }
  checkPermission(client, "read", from);
  checkPermission(client, "write", { kind: "exchange", name: field.value, vhost: from.vhost });
}

export function checkOwner({ connection }: Client, queue: Queue): void {
  if (queue.owner && queue.owner !== connection) throw locked(queue);
}

export function locked(queue: Queue): AmqpError {
  return new AmqpError(
    "RESOURCE_LOCKED",
    `cannot obtain exclusive access to locked ${describe(queue)}. It could be originally declared on another ` +
      "connection or the exclusive property value does not match that of the original declaration.",
  );
}

export function checkNotReserved({ kind, name }: Resource): void {
  if (name.startsWith("amq.")) {
    throw new AmqpError("ACCESS_REFUSED", `${kind} name '${name}' contains reserved prefix 'amq.*'`);
  }
}

export function checkNotDefault({ kind, name }: Resource): void {
  if (kind === "exchange" && name === "") {
    throw new AmqpError("ACCESS_REFUSED", "operation not permitted on the default exchange");
  }
}
