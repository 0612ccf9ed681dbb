import { textField, type FieldTable } from "../../amqp/field-table";
import {
  NODE_NAME,
  tableFromJson,
  type Broker,
  type Channel,
  type Connection,
  type Queue,
  type Vhost,
} from "../../broker";
import { compare, sortedBy } from "../json";
import * as views from "../views";
import {
  NO_HEADERS,
  TIMEOUT,
  UsageError,
  VHOST,
  type Command,
  type Commands,
  type Invocation,
  type Row,
} from "./command";

interface Listing {
  usage: string;
  summary: string;
  banner(invocation: Invocation): string;
  /** Names with spaces between. A column that a row lacks is printed empty. */
  defaults: string;
  others: string;
  rows(invocation: Invocation): Row[];
}

const COLUMNS = `${NO_HEADERS} [<column> ...] ${TIMEOUT}`;

/** Stands in for the Erlang process that RabbitMQ would have. */
function pid(broker: Broker, id: number, serial = 0): string {
  return `<${NODE_NAME}.${Math.floor(broker.startedAtMs / 1000)}.${id}.${serial}>`;
}

export function connectionPid(broker: Broker, connection: Pick<Connection, "id">): string {
  return pid(broker, connection.id);
}

function channelPid(broker: Broker, channel: Channel): string {
  return pid(broker, channel.connection.id, channel.number);
}

function sortedTable(table: FieldTable): FieldTable {
  return new Map([...table].sort(([a], [b]) => compare(a, b)));
}

function queueRow(broker: Broker, vhost: Vhost, queue: Queue): Row {
  const exclusiveConsumer = queue.consumers.find((consumer) => consumer.exclusive);
  return {
    leader: NODE_NAME,
    members: [NODE_NAME],
    ...views.queueView(vhost, queue),
    arguments: sortedTable(new Map(queue.arguments).set("x-queue-type", textField(queue.type))),
    ...(queue.type !== "classic" && { exclusive: null, message_bytes_ready: null, message_bytes_unacknowledged: null }),
    owner_pid: queue.owner && connectionPid(broker, queue.owner),
    exclusive_consumer_pid: exclusiveConsumer && channelPid(broker, exclusiveConsumer.channel),
  };
}

/** As in RabbitMQ, a vhost that does not exist is listed as empty. */
function inVhost(rows: (vhost: Vhost, broker: Broker) => Row[]): Listing["rows"] {
  return ({ broker, vhost }) => (broker.vhosts.has(vhost) ? rows(broker.vhost(vhost), broker) : []);
}

function listCommand(listing: Listing): Command {
  const known = `${listing.defaults} ${listing.others}`.split(" ");
  return {
    usage: listing.usage,
    summary: `${listing.summary}. Columns: ${known.join(", ")}`,
    arity: [0, Infinity],
    run(invocation) {
      const asked = new Set(
        invocation.args
          .flatMap((word) => word.split(","))
          .map((word) => word.trim())
          .filter(Boolean),
      );
      const unknown = [...asked].filter((column) => !known.includes(column));
      if (unknown.length > 0) throw new UsageError(`Info key(s) ${unknown.join(",")} are not supported`);
      invocation.say(listing.banner(invocation));
      return { columns: asked.size > 0 ? [...asked] : listing.defaults.split(" "), rows: listing.rows(invocation) };
    },
  };
}

export const LIST_COMMANDS: Commands = {
  list_queues: listCommand({
    usage: `${VHOST} [--online] [--offline] [--local] ${NO_HEADERS} [<column>, ...] ${TIMEOUT}`,
    summary: "Lists queues",
    banner: ({ vhost, options }) =>
      `Timeout: ${Number(options.get("timeout") ?? 60).toFixed(1)} seconds ...\nListing queues for vhost ${vhost} ...`,
    defaults: "name messages",
    others:
      "messages_ready messages_unacknowledged consumers durable auto_delete exclusive arguments type state policy " +
      "operator_policy effective_policy_definition message_bytes message_bytes_ready message_bytes_unacknowledged " +
      "memory pid owner_pid exclusive_consumer_pid exclusive_consumer_tag leader members online messages_ram " +
      "messages_ready_ram messages_unacknowledged_ram messages_persistent message_bytes_ram message_bytes_persistent " +
      "head_message_timestamp disk_reads disk_writes consumer_utilisation consumer_capacity",
    rows: (invocation) =>
      invocation.options.has("offline")
        ? []
        : inVhost((vhost, broker) => [...vhost.queues.values()].map((queue) => queueRow(broker, vhost, queue)))(
            invocation,
          ),
  }),
  list_exchanges: listCommand({
    usage: `${VHOST} ${COLUMNS}`,
    summary: "Lists exchanges",
    banner: ({ vhost }) => `Listing exchanges for vhost ${vhost} ...`,
    defaults: "name type",
    others: "durable auto_delete internal arguments policy",
    rows: inVhost((vhost) =>
      [...vhost.exchanges.values()]
        .sort((a, b) => compare(a.name, b.name))
        .map((exchange) => ({ ...views.exchangeView(vhost, exchange), arguments: exchange.arguments })),
    ),
  }),
  list_bindings: listCommand({
    usage: `${VHOST} ${COLUMNS}`,
    summary: "Lists bindings",
    banner: ({ vhost }) => `Listing bindings for vhost ${vhost}...`,
    defaults: "source_name source_kind destination_name destination_kind routing_key arguments",
    others: "vhost",
    rows: inVhost((vhost) =>
      views.bindingViews(vhost).map((binding) => ({
        ...binding,
        source_name: binding.source,
        source_kind: "exchange",
        destination_name: binding.destination,
        destination_kind: binding.destination_type,
        arguments: tableFromJson(binding.arguments),
      })),
    ),
  }),
  list_connections: listCommand({
    usage: COLUMNS,
    summary: "Lists connections",
    banner: () => "Listing connections ...",
    defaults: "user peer_host peer_port state",
    others:
      "pid name host port vhost channels protocol auth_mechanism timeout frame_max channel_max client_properties " +
      "recv_oct send_oct connected_at ssl ssl_protocol ssl_key_exchange ssl_cipher ssl_hash peer_cert_subject " +
      "peer_cert_issuer peer_cert_validity recv_cnt send_cnt send_pend",
    rows: ({ broker }) =>
      [...broker.connections.values()].map((connection) => ({
        ...views.connectionView(connection),
        pid: connectionPid(broker, connection),
        protocol: "{0,9,1}",
        client_properties: connection.clientProperties,
      })),
  }),
  list_channels: listCommand({
    usage: COLUMNS,
    summary: "Lists channels",
    banner: () => "Listing channels ...",
    defaults: "pid user consumer_count messages_unacknowledged",
    others:
      "connection name number vhost transactional confirm prefetch_count messages_uncommitted messages_unconfirmed " +
      "acks_uncommitted",
    rows: ({ broker }) =>
      views.channelsOf(broker.connections.values()).map((channel) => ({
        ...views.channelView(channel),
        pid: channelPid(broker, channel),
        connection: connectionPid(broker, channel.connection),
      })),
  }),
  list_consumers: listCommand({
    usage: `${VHOST} ${COLUMNS}`,
    summary: "Lists consumers",
    banner: ({ vhost }) => `Listing consumers in vhost ${vhost} ...`,
    defaults: "queue_name channel_pid consumer_tag ack_required prefetch_count active arguments",
    others: "activity_status",
    rows: inVhost((vhost, broker) =>
      views.consumersIn(vhost).map((consumer) => ({
        ...views.consumerView(consumer),
        queue_name: consumer.queue.name,
        channel_pid: channelPid(broker, consumer.channel),
        arguments: consumer.arguments,
      })),
    ),
  }),
  list_vhosts: listCommand({
    usage: COLUMNS,
    summary: "Lists virtual hosts",
    banner: () => "Listing vhosts ...",
    defaults: "name",
    others: "description tags default_queue_type tracing cluster_state",
    rows: ({ broker }) =>
      sortedBy([...broker.vhosts.values()].map(views.vhostView), "name").map((row) => ({
        ...row,
        cluster_state: [`{${NODE_NAME}, running}`],
      })),
  }),
};
