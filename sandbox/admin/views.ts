// The broker's objects under RabbitMQ's field names. The API, rabbitmqctl and definitions all choose from these.

import type { FieldTable } from "../amqp/field-table";
import {
  tableToJson,
  type Broker,
  type Channel,
  type Connection,
  type Consumer,
  type Exchange,
  type Node,
  type Policy,
  type Queue,
  type User,
  type Vhost,
} from "../broker";
import type { JsonTable } from "../events/values";
import { isOnline, names } from "./cluster-views";
import { sortedBy, withSortedKeys } from "./json";

export type BindingView = {
  source: string;
  vhost: string;
  destination: string;
  destination_type: "queue" | "exchange";
  routing_key: string;
  arguments: JsonTable;
};

function argumentsView(table: FieldTable): JsonTable {
  return withSortedKeys(tableToJson(table));
}

/** `from` is the node that is asked. */
export function queueView(vhost: Vhost, queue: Queue, from: Node = queue.group.leader): JsonTable {
  const { group } = queue;
  const { leader, members } = group.placement;
  return {
    name: queue.name,
    vhost: vhost.name,
    node: leader,
    type: queue.type,
    state: isOnline(queue, from) ? "running" : "down",
    durable: queue.durable,
    auto_delete: queue.autoDelete,
    exclusive: queue.owner !== undefined,
    arguments: withSortedKeys({ ...tableToJson(queue.arguments), "x-queue-type": queue.type }),
    policy: (queue.policy?.layers ? queue.policy.layers.user : queue.policy)?.name ?? null,
    operator_policy: queue.policy?.layers?.operator.name ?? null,
    effective_policy_definition: withSortedKeys(queue.policy?.definition ?? {}),
    consumers: queue.consumers.length,
    exclusive_consumer_tag: queue.consumers.find((consumer) => consumer.exclusive)?.tag ?? null,
    single_active_consumer_tag: queue.activeConsumer?.tag ?? null,
    messages: queue.ready + queue.unacked + queue.delayed,
    messages_ready: queue.ready,
    messages_unacknowledged: queue.unacked,
    message_bytes: queue.readyBytes + queue.unackedBytes,
    message_bytes_ready: queue.readyBytes,
    message_bytes_unacknowledged: queue.unackedBytes,
    memory: queue.readyBytes + queue.unackedBytes,
    ...(queue.type !== "classic" && { leader, members, online: names(group.reachedBy(from)) }),
  };
}

export function exchangeView(vhost: Vhost, exchange: Exchange): JsonTable {
  return {
    name: exchange.name,
    vhost: vhost.name,
    type: exchange.type,
    durable: exchange.durable,
    auto_delete: exchange.autoDelete,
    internal: exchange.internal,
    arguments: argumentsView(exchange.arguments),
    ...(exchange.policy && { policy: exchange.policy.name }),
  };
}

/** With the binding that each queue has to the default exchange. */
export function bindingViews(vhost: Vhost): BindingView[] {
  const implicit = [...vhost.queues.keys()].map((name): BindingView => ({
    source: "",
    vhost: vhost.name,
    destination: name,
    destination_type: "queue",
    routing_key: name,
    arguments: {},
  }));
  const explicit = vhost.bindings().map((binding): BindingView => ({
    source: binding.source.name,
    vhost: vhost.name,
    destination: binding.destination.name,
    destination_type: binding.destination.kind,
    routing_key: binding.key,
    arguments: argumentsView(binding.arguments),
  }));
  return [...implicit, ...sortedBy(explicit, "source", "destination_type", "destination", "routing_key")];
}

export function connectionView(connection: Connection): JsonTable {
  const properties = tableToJson(connection.clientProperties);
  const { tls } = connection.peer;
  const [, host = "", port] = / -> \[?(.*?)\]?:(\d+)$/.exec(connection.name) ?? [];
  return {
    name: connection.name,
    vhost: connection.vhost.name,
    user: connection.user.name,
    node: connection.node.name,
    type: "network",
    state: connection.state,
    protocol: "AMQP 0-9-1",
    auth_mechanism: connection.mechanism,
    host,
    port: Number(port),
    peer_host: connection.peer.host,
    peer_port: connection.peer.port,
    ssl: tls !== undefined,
    ...(tls && { ssl_protocol: tls.version.toLowerCase() }),
    ...(tls?.client && { peer_cert_subject: tls.client.subject, peer_cert_issuer: tls.client.issuer }),
    timeout: connection.heartbeatSeconds,
    frame_max: connection.frameMax,
    channel_max: connection.channelMax,
    channels: connection.channels.size,
    connected_at: Math.floor(connection.connectedAtMs),
    recv_oct: connection.bytesIn,
    send_oct: connection.bytesOut,
    client_properties: properties,
    ...(properties["connection_name"] !== undefined && { user_provided_name: properties["connection_name"] }),
  };
}

export function channelName({ connection, number }: Channel): string {
  return `${connection.name} (${number})`;
}

export function channelView(channel: Channel): JsonTable {
  return {
    name: channelName(channel),
    number: channel.number,
    vhost: channel.connection.vhost.name,
    user: channel.connection.user.name,
    node: channel.node.name,
    state: "running",
    confirm: channel.mode === "confirm",
    transactional: channel.mode === "transaction",
    consumer_count: channel.consumers.size,
    prefetch_count: channel.prefetch,
    messages_unacknowledged: channel.unacked,
    messages_uncommitted: channel.uncommitted,
    messages_unconfirmed: channel.publisher.confirms.unconfirmed,
  };
}

export function consumerView(consumer: Consumer): JsonTable {
  const { queue } = consumer;
  const active = queue.isActive(consumer);
  return {
    consumer_tag: consumer.tag,
    ack_required: !consumer.autoAck,
    exclusive: consumer.exclusive,
    prefetch_count: consumer.prefetch,
    active,
    activity_status: queue.activeConsumer ? (active ? "single_active" : "waiting") : "up",
    arguments: argumentsView(consumer.arguments),
  };
}

export function vhostState({ running, alive }: Node): string {
  return running ? "running" : alive ? "stopped" : "nodedown";
}

export function vhostView({ broker, name, description, tags, defaultQueueType }: Vhost): JsonTable {
  const metadata = { description, tags, default_queue_type: defaultQueueType };
  return {
    name,
    ...metadata,
    metadata,
    tracing: false,
    protected_from_deletion: false,
    cluster_state: Object.fromEntries(broker.nodes.map((node) => [node.name, vhostState(node)])),
  };
}

export function userView({ name, passwordHash, hashingAlgorithm, tags }: User): JsonTable {
  return { name, password_hash: passwordHash, hashing_algorithm: hashingAlgorithm, tags, limits: {} };
}

export function permissionViews(broker: Broker): JsonTable[] {
  const rows = broker.users
    .list()
    .flatMap((user) => [...user.permissions].map(([vhost, patterns]) => ({ user: user.name, vhost, ...patterns })));
  return sortedBy(rows, "vhost", "user");
}

export function topicPermissionViews(broker: Broker): JsonTable[] {
  const rows = broker.users
    .list()
    .flatMap((user) =>
      [...user.topicPermissions].flatMap(([vhost, exchanges]) =>
        [...exchanges].map(([exchange, patterns]) => ({ user: user.name, vhost, exchange, ...patterns })),
      ),
    );
  return sortedBy(rows, "vhost", "user", "exchange");
}

export function policyView(vhost: Vhost, { name, pattern, applyTo, definition, priority }: Policy): JsonTable {
  return { vhost: vhost.name, name, pattern, "apply-to": applyTo, definition: withSortedKeys(definition), priority };
}

export function policyViews(vhost: Vhost): JsonTable[] {
  return [...vhost.policies.values()].map((policy) => policyView(vhost, policy));
}

export function consumersIn(vhost: Vhost): Consumer[] {
  return [...vhost.queues.values()].flatMap((queue) => queue.consumers);
}

export function channelsOf(connections: Iterable<Connection>): Channel[] {
  return [...connections].flatMap((connection) => [...connection.channels.values()]);
}
