import type { Channel, Connection, Consumer } from "../../broker";
import type { JsonTable } from "../../events/values";
import { connectionsSeenBy } from "../cluster-views";
import type { ManagementResponse } from "../http";
import { withSortedKeys } from "../json";
import { channelName, channelsOf, channelView, connectionView, consumersIn, consumerView } from "../views";
import type { Call, Routes } from "./call";
import { withRates } from "./rates";
import { emptyResponse, found, notAuthorised } from "./responses";
import { messageCounters, messageStats } from "./statistics";

function connectionRow({ broker }: Call, connection: Connection): JsonTable {
  const traffic = withRates(broker, connection, { recv_oct: connection.bytesIn, send_oct: connection.bytesOut });
  return withSortedKeys({ ...connectionView(connection), ...traffic });
}

function channelRow({ broker }: Call, channel: Channel): JsonTable {
  const { name, peer } = channel.connection;
  return withSortedKeys({
    ...channelView(channel),
    ...messageStats(broker, channel, messageCounters(channel.stats)),
    connection_details: { name, peer_host: peer.host, peer_port: peer.port },
  });
}

export function consumerRow(consumer: Consumer): JsonTable {
  const { channel, queue } = consumer;
  const { name, peer, user, vhost } = channel.connection;
  return withSortedKeys({
    ...consumerView(consumer),
    queue: { name: queue.name, vhost: vhost.name },
    channel_details: {
      connection_name: name,
      name: channelName(channel),
      node: channel.node.name,
      number: channel.number,
      peer_host: peer.host,
      peer_port: peer.port,
      user: user.name,
    },
  });
}

/** Only those who monitor see other users' connections. */
export function visibleConnections(call: Call): Connection[] {
  const vhosts = new Set(call.vhosts("monitoring"));
  return connectionsSeenBy(call.node).filter(
    ({ vhost, user }) => vhosts.has(vhost) && (call.hasRole("monitoring") || user.name === call.user?.name),
  );
}

function connectionOf(call: Call): Connection {
  return found(visibleConnections(call).find(({ name }) => name === call.parameter("connection")));
}

function connectionsOfUser(call: Call): Connection[] {
  return visibleConnections(call).filter(({ user }) => user.name === call.parameter("user"));
}

function listConnections(call: Call, connections = visibleConnections(call)): ManagementResponse {
  return call.many(
    connections.map((connection) => connectionRow(call, connection)),
    "vhost",
    "name",
  );
}

function listChannels(call: Call, connections = visibleConnections(call)): ManagementResponse {
  return call.many(
    channelsOf(connections).map((channel) => channelRow(call, channel)),
    "vhost",
    "name",
  );
}

function listConsumers(call: Call): ManagementResponse {
  return call.many(call.vhosts().flatMap(consumersIn).map(consumerRow));
}

function close(call: Call, connections: Connection[]): ManagementResponse {
  if (!call.hasRole("administrator") && connections.some(({ user }) => user.name !== call.user?.name)) {
    throw notAuthorised("User not authorised to access object");
  }
  for (const { id } of connections) call.broker.closeConnection(id, "Closed via management plugin");
  return emptyResponse();
}

export const CLIENT_ROUTES: Routes = {
  connections: { GET: listConnections },
  "vhosts/:vhost/connections": { GET: listConnections },
  "connections/username/:user": {
    GET: (call) => listConnections(call, connectionsOfUser(call)),
    DELETE: (call) => close(call, connectionsOfUser(call)),
  },
  "connections/:connection": {
    GET: (call) => call.one(connectionRow(call, connectionOf(call))),
    DELETE: (call) => close(call, [connectionOf(call)]),
  },
  "connections/:connection/channels": { GET: (call) => listChannels(call, [connectionOf(call)]) },
  channels: { GET: listChannels },
  "vhosts/:vhost/channels": { GET: listChannels },
  "channels/:channel": {
    GET(call) {
      const channels = channelsOf(visibleConnections(call));
      const channel = found(channels.find((candidate) => channelName(candidate) === call.parameter("channel")));
      return call.one({
        consumer_details: [...channel.consumers.values()].map(consumerRow),
        ...channelRow(call, channel),
      });
    },
  },
  consumers: { GET: listConsumers },
  "consumers/:vhost": { GET: listConsumers },
};
