import { type FieldTable, integerOf, sortedTable, textField, textOf } from "../../amqp/field-table";
import { checkForwarding, checkNotReserved, checkPermission, type Client, locked } from "../access";
import { requireAnswers, requireMajority, requireQueue } from "../cluster/outages";
import { chooseMembers } from "../cluster/placement";
import { queueDeclared } from "../descriptions";
import { assertSame, assertSameArguments, describe, preconditionFailed, type Resource } from "../errors";
import { requirePermitted } from "../release";
import type { Vhost } from "../vhost";
import { checkQueueArguments, MAX_SEGMENT_BYTES, queueArguments, queueTypeNamed } from "./arguments";
import { ClassicQueue } from "./classic-queue";
import type { Queue, QueueIdentity } from "./queue";
import { QuorumQueue } from "./quorum-queue";
import { Stream } from "./stream";

export interface QueueSpec {
  /** Empty for a name of the broker's choosing. */
  name: string;
  durable?: boolean;
  exclusive?: boolean;
  autoDelete?: boolean;
  arguments?: FieldTable;
}

const CLASSES = { classic: ClassicQueue, quorum: QuorumQueue, stream: Stream };

export function declareQueue(vhost: Vhost, spec: QueueSpec, client: Client): Queue {
  const { exclusive = false, autoDelete = false, arguments: declaredArguments = new Map() } = spec;
  const durable = Boolean(spec.durable) && !exclusive;
  const owner = exclusive ? client.connection : undefined;
  // A vhost's default type holds only for queues that could be of any type.
  const args = withType(declaredArguments, durable && !autoDelete ? vhost.defaultQueueType : "classic");

  const resource = vhost.resource("queue", spec.name);
  const serverNamed = resource.name === "";
  if (serverNamed) resource.name = generateName(vhost, args);
  else checkNotReserved(resource);
  checkPermission(client, "configure", resource);

  const { release, nodes } = vhost.broker;
  const existing = vhost.queues.get(resource.name);
  if (existing) {
    requireQueue(client, "declare", existing);
    if (existing.owner !== owner) throw locked(existing);
    assertSame(existing, "durable", durable, existing.durable);
    assertSame(existing, "auto_delete", autoDelete, existing.autoDelete);
    assertSameArguments(existing, queueArguments(release)[existing.type], args, existing.arguments);
    existing.redeclared();
    return existing;
  }

  checkForwarding(client, resource, args, "x-dead-letter-exchange");
  const type = checkQueueArguments(resource, args, vhost.defaultQueueType, release);
  if (!durable && !exclusive) requirePermitted(release, "transient_nonexcl_queues");
  if (args.has("x-queue-master-locator")) requirePermitted(release, "queue_master_locator");
  const identity = {
    name: resource.name,
    type,
    durable,
    autoDelete,
    owner,
    serverNamed,
    arguments: args,
    declaredArguments,
  };
  if (type !== "classic") checkReplicable(resource, identity);
  if (type === "stream") checkStreamSizes(args);
  const { context } = vhost;
  const limit = context.limits.queuesPerVhost;
  if (vhost.queues.size >= limit) {
    throw preconditionFailed(
      `cannot declare queue '${resource.name}': queue limit in vhost '${vhost.name}' (${limit}) is reached`,
    );
  }

  requireMajority(client, type === "quorum" ? "declare quorum queue" : "declare queue", resource);

  const local = client.node ?? nodes.find(({ serving }) => serving) ?? nodes[0]!;
  const members = chooseMembers(vhost, identity, local);
  requireAnswers(client, members);
  const queue = new CLASSES[type](vhost, identity, members);
  queue.group.review();
  vhost.queues.set(queue.name, queue);
  owner?.exclusiveQueues.add(queue);
  context.emit?.({ ...queueDeclared(queue), ...context.actor });
  vhost.applyPolicy(queue);
  queue.start();
  return queue;
}

function withType(args: FieldTable, defaultType: string): FieldTable {
  return args.has("x-queue-type") ? args : sortedTable([...args, ["x-queue-type", textField(defaultType)]]);
}

function generateName(vhost: Vhost, args: FieldTable): string {
  const type = queueTypeNamed(textOf(args.get("x-queue-type"))) ?? "classic";
  if (type !== "classic") throw preconditionFailed(`Cannot declare a server-named queue for type rabbit_${type}_queue`);
  return `amq.gen-${vhost.context.token()}`;
}

function checkReplicable(resource: Resource, { autoDelete, owner, durable }: QueueIdentity): void {
  const property = autoDelete ? "auto-delete" : owner ? "exclusive-owner" : durable ? undefined : "non-durable";
  if (property) throw preconditionFailed(`invalid property '${property}' for ${describe(resource)}`);
}

function checkStreamSizes(args: FieldTable): void {
  if ((integerOf(args.get("x-stream-max-segment-size-bytes")) ?? 0) > MAX_SEGMENT_BYTES) {
    throw preconditionFailed("Exceeded max value for x-stream-max-segment-size-bytes");
  }
  const filterSize = args.get("x-stream-filter-size-bytes");
  const bytes = integerOf(filterSize) ?? Infinity;
  if (filterSize && (bytes < 16 || bytes > 255))
    throw preconditionFailed("Invalid value for  x-stream-filter-size-bytes");
}
