import { textField, type FieldTable } from "../../amqp/field-table";
import { tableFromJson, type Node, type Channel, type Connection, type Queue, type Vhost } from "../../broker";
import { connectionsSeenBy, isOnline, names } from "../cluster-views";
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
function pid({ name, startedAtMs }: Node, id: number, serial = 0): string {
  return `<${name}.${Math.floor(startedAtMs / 1000)}.${id}.${serial}>`;
}

export function connectionPid({ node, id }: Connection): string {
  return pid(node, id);
}

function channelPid({ node, connection, number }: Channel): string {
  return pid(node, connection.id, number);
}

function sortedTable(table: FieldTable): FieldTable {
  return new Map([...table].sort(([a], [b]) => compare(a, b)));
}

/** The queues of a node that was killed or is cut off are left out, since nobody answers for them. */
function queueRows({ node, options }: Invocation, vhost: Vhost): Row[] {
  return [...vhost.queues.values()].flatMap((queue): Row[] => {
    const { leader, members } = queue.group;
    if (options.has("local") && leader !== node) return [];
    if (isOnline(queue, node)) return options.has("offline") ? [] : [queueRow(node, vhost, queue)];
    if (options.has("online") || !queue.durable || leader.state === "killed" || (leader.up && !leader.draining))
      return [];
    const { name, durable, autoDelete, type } = queue;
    const row = { name, durable, auto_delete: autoDelete, state: "down" };
    return [type === "classic" ? { ...row, type: "rabbit_classic_queue" } : { ...row, type, members: names(members) }];
  });
}

function queueRow(node: Node, vhost: Vhost, queue: Queue): Row {
  const { leader } = queue.group;
  const exclusiveConsumer = queue.consumers.find((consumer) => consumer.exclusive);
  return {
    leader: leader.name,
    members: [leader.name],
    pid: pid(leader, 0),
    ...views.queueView(vhost, queue, node),
    arguments: sortedTable(new Map(queue.arguments).set("x-queue-type", textField(queue.type))),
    ...(queue.type !== "classic" && { exclusive: null, message_bytes_ready: null, message_bytes_unacknowledged: null }),
    owner_pid: queue.owner && connectionPid(queue.owner),
    exclusive_consumer_pid: exclusiveConsumer && channelPid(exclusiveConsumer.channel),
  };
}

/** As in RabbitMQ, a vhost that does not exist is listed as empty. */
function inVhost(rows: (vhost: Vhost, invocation: Invocation) => Row[]): Listing["rows"] {
  return (invocation) => {
    const vhost = invocation.broker.vhosts.get(invocation.vhost);
    return vhost ? rows(vhost, invocation) : [];
  };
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
    rows: inVhost((vhost, invocation) => queueRows(invocation, vhost)),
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
    rows: ({ node }) =>
      connectionsSeenBy(node).map((connection) => ({
        ...views.connectionView(connection),
        pid: connectionPid(connection),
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
    rows: ({ node }) =>
      views.channelsOf(connectionsSeenBy(node)).map((channel) => ({
        ...views.channelView(channel),
        pid: channelPid(channel),
        connection: connectionPid(channel.connection),
      })),
  }),
  list_consumers: listCommand({
    usage: `${VHOST} ${COLUMNS}`,
    summary: "Lists consumers",
    banner: ({ vhost }) => `Listing consumers in vhost ${vhost} ...`,
    defaults: "queue_name channel_pid consumer_tag ack_required prefetch_count active arguments",
    others: "activity_status",
    rows: inVhost((vhost) =>
      views.consumersIn(vhost).map((consumer) => ({
        ...views.consumerView(consumer),
        queue_name: consumer.queue.name,
        channel_pid: channelPid(consumer.channel),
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
        cluster_state: broker.nodes.map((node) => `{${node.name}, ${views.vhostState(node)}}`),
      })),
  }),
};
