import { checkOwner, tableFromJson, type Exchange, type Queue, type Vhost } from "../../broker";
import type { JsonTable } from "../../events/values";
import type { ManagementResponse } from "../http";
import { withSortedKeys } from "../json";
import { exchangeView, queueView } from "../views";
import type { Call, Routes } from "./call";
import { consumerRow } from "./client-routes";
import { emptyResponse, found, stored } from "./responses";
import { messageCounters, messageStats, queueTotals } from "./statistics";

function queueRow({ broker, node }: Call, vhost: Vhost, queue: Queue): JsonTable {
  const { confirm: _, return_unroutable: __, drop_unroutable: ___, ...counters } = messageCounters(queue.stats);
  return withSortedKeys({
    ...queueView(vhost, queue, node),
    ...queueTotals(broker, queue, [queue]),
    ...messageStats(broker, queue.stats, counters),
  });
}

function exchangeRow({ broker }: Call, vhost: Vhost, exchange: Exchange): JsonTable {
  const counters = { publish_in: exchange.stats.publishIn, publish_out: exchange.stats.publishOut };
  return withSortedKeys({ ...exchangeView(vhost, exchange), ...messageStats(broker, exchange, counters) });
}

function listQueues(call: Call): ManagementResponse {
  const rows = call.vhosts().flatMap((vhost) => [...vhost.queues.values()].map((q) => queueRow(call, vhost, q)));
  // A list leaves out what is unset.
  const brief = rows.map((row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)));
  return call.many(brief, "vhost", "name");
}

function listExchanges(call: Call): ManagementResponse {
  const rows = call.vhosts().flatMap((vhost) => [...vhost.exchanges.values()].map((x) => exchangeRow(call, vhost, x)));
  return call.many(rows, "vhost", "name");
}

export function queueOf(call: Call, reason?: string): Queue {
  return found(call.broker.vhosts.get(call.parameter("vhost"))?.queues.get(call.parameter("queue")), reason);
}

/** Unlike rabbitmqctl, the API may not touch a connection's exclusive queue. */
function sharedQueueOf(call: Call): Queue {
  const queue = queueOf(call);
  checkOwner(call.client, queue);
  return queue;
}

export function exchangeOf(call: Call, reason?: string): Exchange {
  return found(call.broker.vhosts.get(call.parameter("vhost"))?.exchanges.get(call.exchangeName()), reason);
}

export const TOPOLOGY_ROUTES: Routes = {
  queues: { GET: listQueues },
  "queues/detailed": { GET: listQueues },
  "queues/:vhost": { GET: listQueues },
  "queues/:vhost/:queue": {
    GET(call) {
      const queue = queueOf(call);
      return call.one({ consumer_details: queue.consumers.map(consumerRow), ...queueRow(call, call.vhost(), queue) });
    },
    PUT(call) {
      const [vhost, name, body] = [call.vhost(), call.parameter("queue"), call.body()];
      const existed = vhost.queues.has(name);
      const flags = { durable: body.flag("durable"), autoDelete: body.flag("auto_delete") };
      vhost.declareQueue({ name, ...flags, arguments: tableFromJson(body.table("arguments")) }, call.client);
      return stored(existed);
    },
    DELETE(call) {
      const conditions = {
        ifUnused: call.query.get("if-unused") === "true",
        ifEmpty: call.query.get("if-empty") === "true",
      };
      call.vhost().deleteQueue(sharedQueueOf(call).name, conditions, call.client);
      return emptyResponse();
    },
  },
  "queues/:vhost/:queue/contents": {
    DELETE(call) {
      call.vhost().purgeQueue(sharedQueueOf(call).name, call.client);
      return emptyResponse();
    },
  },

  exchanges: { GET: listExchanges },
  "exchanges/:vhost": { GET: listExchanges },
  "exchanges/:vhost/:exchange": {
    GET: (call) => call.one(exchangeRow(call, call.vhost(), exchangeOf(call))),
    PUT(call) {
      const [vhost, name, body] = [call.vhost(), call.exchangeName(), call.body()];
      const existed = vhost.exchanges.has(name);
      const declaration = {
        name,
        type: body.text("type", "direct"),
        durable: body.flag("durable"),
        autoDelete: body.flag("auto_delete"),
        internal: body.flag("internal"),
        arguments: tableFromJson(body.table("arguments")),
      };
      vhost.declareExchange(declaration, call.client);
      return stored(existed);
    },
    DELETE(call) {
      const ifUnused = call.query.get("if-unused") === "true";
      call.vhost().deleteExchange(exchangeOf(call).name, { ifUnused }, call.client);
      return emptyResponse();
    },
  },
};
