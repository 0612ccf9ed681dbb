import type { Node, Vhost } from "../../broker";
import { encodeText } from "../../bytes/text";
import type { JsonTable } from "../../events/values";
import { alarmedPeers, runningPeers, wouldBeUnavailable } from "../cluster-views";
import { exportDefinitions } from "../definitions/export";
import { importDefinitions } from "../definitions/import";
import { DefinitionsError } from "../definitions/schema";
import type { ManagementRequest, ManagementResponse } from "../http";
import { channelsOf, consumersIn } from "../views";
import type { Call, Route, Routes } from "./call";
import { visibleConnections } from "./client-routes";
import { badRequest, emptyResponse, found, HttpError, jsonResponse } from "./responses";
import { messageCounters, messageStats, queueTotals } from "./statistics";

const EXCHANGE_TYPES = ["direct", "fanout", "headers", "topic"].map((name) => ({
  name,
  description: `AMQP ${name} exchange, as per the AMQP specification`,
  enabled: true,
}));

const healthy: Route = { GET: () => jsonResponse({ status: "ok" }) };

function portsOf({ options }: Call): Record<string, number> {
  return options.ports ?? { amqp: 5672, http: 15_672 };
}

function overview(call: Call): ManagementResponse {
  const { broker, node } = call;
  const { version } = node.release;
  const vhosts = call.vhosts("monitoring");
  const queues = vhosts.flatMap((vhost) => [...vhost.queues.values()]);
  const connections = visibleConnections(call);
  // Rates belong to what is counted, and a plain user counts only their own vhosts.
  const viewer = call.hasRole("monitoring") ? undefined : call.user;
  const counters: Record<string, number> = {};
  for (const { stats } of viewer ? vhosts : [broker]) {
    for (const [name, count] of Object.entries(messageCounters(stats))) counters[name] = (counters[name] ?? 0) + count;
  }
  return call.one({
    management_version: version,
    rates_mode: "basic",
    exchange_types: EXCHANGE_TYPES,
    product_version: version,
    product_name: "RabbitMQ",
    rabbitmq_version: version,
    cluster_name: broker.clusterName,
    erlang_version: "none",
    erlang_full_version: "none: this is Warren's simulator",
    disable_stats: false,
    default_queue_type: "classic",
    message_stats: {},
    ...messageStats(broker, viewer?.permissions ?? broker.stats, counters),
    queue_totals: queues.length > 0 ? queueTotals(broker, viewer ?? broker, queues) : {},
    object_totals: {
      channels: channelsOf(connections).length,
      consumers: vhosts.flatMap(consumersIn).length,
      exchanges: vhosts.reduce((sum, vhost) => sum + vhost.exchanges.size, 0),
      queues: queues.length,
      connections: connections.length,
    },
    node: node.name,
    listeners: Object.entries(portsOf(call)).map(([protocol, port]) => ({
      node: node.name,
      protocol,
      port,
      tls: false,
    })),
  });
}

function nodeRows({ broker, node: asked }: Call): JsonTable[] {
  const reached = runningPeers(asked);
  return broker.nodes.map((node) => ({
    name: node.name,
    type: "disc",
    running: reached.includes(node),
    being_drained: node.draining,
    ...(reached.includes(node) && {
      partitions: [],
      uptime: Math.floor(broker.clock.now() - node.startedAtMs),
      mem_used: broker.memory.usedBytes,
      mem_limit: node.memoryLimitBytes,
      mem_alarm: node.alarm,
      disk_free_alarm: false,
      enabled_plugins: ["rabbitmq_management"],
    }),
  }));
}

function failedCheck(reason: string, details: JsonTable): ManagementResponse {
  return jsonResponse({ status: "failed", reason, ...details }, 503);
}

function alarmCheck(alarmed: (node: Node) => Node[]): Route {
  return {
    GET({ node }) {
      const alarms = alarmed(node).map(({ name }) => ({ node: name, resource: "memory" }));
      return alarms.length > 0
        ? failedCheck("There are alarms in effect in the cluster", { alarms })
        : jsonResponse({ status: "ok" });
    },
  };
}

const inService: Route = {
  GET: ({ node }) =>
    node.serving ? jsonResponse({ status: "ok" }) : failedCheck("the node is in maintenance mode", {}),
};

function quorumCheck({ broker, node }: Call): ManagementResponse {
  if (broker.nodes.length === 1) return jsonResponse({ status: "ok", reason: "single node cluster" });
  const queues = wouldBeUnavailable(node).map((name) => ({ readable_name: name }));
  if (queues.length === 0) return jsonResponse({ status: "ok" });
  return failedCheck("There are quorum queues that would lose their quorum if the target node is shut down", {
    queues,
  });
}

/** The body itself, or the `file` field of a form, as `curl -F file=@definitions.json` sends it. */
function uploadedFile({ body = "", contentType = "application/json" }: ManagementRequest): Uint8Array {
  const bytes = typeof body === "string" ? encodeText(body) : body;
  if (/^application\/json\b/i.test(contentType)) return bytes;
  const boundary = /^multipart\/form-data;.*boundary="?([^";]+)/i.exec(contentType)?.[1];
  if (!boundary) throw new HttpError(415);
  // One character for each byte, so that a place in the text is a place in the bytes.
  const form = new TextDecoder("latin1").decode(bytes);
  const delimiter = `\r\n--${boundary}`;
  let start = 0;
  for (const part of form.split(delimiter)) {
    const headersEnd = part.indexOf("\r\n\r\n");
    if (headersEnd > 0 && /; name="file"/.test(part.slice(0, headersEnd))) {
      return bytes.subarray(start + headersEnd + 4, start + part.length);
    }
    start += part.length + delimiter.length;
  }
  throw badRequest("The form has no field named 'file'");
}

function definitionsRoute(scope: (call: Call) => Vhost | undefined): Route {
  return {
    needs: "administrator",
    GET: (call) => jsonResponse(exportDefinitions(call.broker, scope(call))),
    POST(call) {
      try {
        importDefinitions(call.broker, uploadedFile(call.request), scope(call)?.name);
      } catch (error) {
        throw error instanceof DefinitionsError ? badRequest(error.message) : error;
      }
      return emptyResponse();
    },
  };
}

export const NODE_ROUTES: Routes = {
  overview: { GET: overview },
  version: { GET: ({ node }) => jsonResponse(node.release.version) },
  "cluster-name": { GET: (call) => call.one({ name: call.broker.clusterName }) },
  nodes: { needs: "monitoring", GET: (call) => call.many(nodeRows(call)) },
  "nodes/:node": {
    needs: "monitoring",
    GET: (call) => call.one(found(nodeRows(call).find(({ name }) => name === call.parameter("node")))),
  },
  // The simulator has none of these, and tools that list everything expect an answer.
  parameters: { GET: (call) => call.many([]) },
  "operator-policies": { GET: (call) => call.many([]) },

  definitions: definitionsRoute(() => undefined),
  "definitions/:vhost": definitionsRoute((call) => call.vhost()),

  "aliveness-test/:vhost": { GET: (call) => call.vhost() && jsonResponse({ status: "ok" }) },
  "healthchecks/node": healthy,
  "health/checks/alarms": alarmCheck(alarmedPeers),
  "health/checks/local-alarms": alarmCheck((node) => (node.alarm ? [node] : [])),
  "health/checks/virtual-hosts": healthy,
  "health/checks/is-in-service": inService,
  "health/checks/ready-to-serve-clients": inService,
  "health/checks/node-is-quorum-critical": { GET: quorumCheck },
  "health/checks/port-listener/:port": {
    GET(call) {
      const [port, ports] = [Number(call.parameter("port")), Object.values(portsOf(call))];
      if (ports.includes(port)) return jsonResponse({ status: "ok", port });
      return failedCheck("No active listener", { missing: port, ports });
    },
  },
  "health/checks/protocol-listener/:protocols": {
    GET(call) {
      const protocols = Object.keys(portsOf(call));
      const wanted = call.parameter("protocols").toLowerCase().split(",");
      const missing = wanted.filter((name) => !protocols.includes(name.replace(/^amqp[-_ 091]*$/, "amqp")));
      if (missing.length === 0) return jsonResponse({ status: "ok", protocols });
      return failedCheck("No active listener", { missing, protocols });
    },
  },
};
