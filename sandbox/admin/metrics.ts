// The Prometheus plugin's metrics for depths, consumers, connections, channels, message totals and alarms.

import type { MessageStats, Node, Queue } from "../broker";
import type { ManagementResponse } from "./http";

type Labels = Record<string, string>;
interface Metric {
  name: string;
  help: string;
  samples: [Labels, number][];
}

/** By the family that `/metrics/detailed` asks for. */
const QUEUE_METRICS: Record<string, [name: string, help: string, (queue: Queue) => number][]> = {
  queue_coarse_metrics: [
    ["queue_messages_ready", "Messages that wait for a consumer", (queue) => queue.ready],
    ["queue_messages_unacked", "Messages delivered and not yet acknowledged", (queue) => queue.unacked],
    ["queue_messages", "Ready and unacknowledged messages together", (queue) => queue.ready + queue.unacked],
  ],
  queue_consumer_count: [["queue_consumers", "Consumers of a queue", (queue) => queue.consumers.length]],
  queue_metrics: [
    ["queue_messages_bytes", "Size of all bodies", (queue) => queue.readyBytes + queue.unackedBytes],
    ["queue_messages_ready_bytes", "Size of the ready bodies", (queue) => queue.readyBytes],
    ["queue_messages_unacked_bytes", "Size of the unacknowledged bodies", (queue) => queue.unackedBytes],
  ],
};

const QUEUE_TYPES = ["classic", "quorum", "stream"] as const;

type Total = [name: string, help: string, (stats: MessageStats) => number];

const PUBLISHED_TOTALS: Total[] = [
  ["received", "Messages that publishers sent", (stats) => stats.publish],
  ["confirmed", "Messages confirmed to publishers", (stats) => stats.confirm],
  ["unroutable_dropped", "Messages that reached no queue and were dropped", (stats) => stats.dropUnroutable],
  ["unroutable_returned", "Mandatory messages that reached no queue", (stats) => stats.returnUnroutable],
];

const QUEUE_TYPE_TOTALS: Total[] = [
  [
    "delivered",
    "Messages given to consumers",
    (stats) => stats.deliver + stats.deliverNoAck + stats.get + stats.getNoAck,
  ],
  ["delivered_consume_manual_ack", "Deliveries that need an acknowledgement", (stats) => stats.deliver],
  ["delivered_consume_auto_ack", "Deliveries under auto-ack", (stats) => stats.deliverNoAck],
  ["delivered_get_manual_ack", "Fetches that need an acknowledgement", (stats) => stats.get],
  ["delivered_get_auto_ack", "Fetches under auto-ack", (stats) => stats.getNoAck],
  ["get_empty", "Fetches that found no message", (stats) => stats.getEmpty],
  ["redelivered", "Messages delivered again", (stats) => stats.redeliver],
  ["acknowledged", "Messages acknowledged by consumers", (stats) => stats.ack],
];

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);
const single = (name: string, help: string, value: number, labels: Labels = {}): Metric => ({
  name,
  help,
  samples: [[labels, value]],
});

function queueMetrics(queues: Queue[], families: string[], isPerObject: boolean): Metric[] {
  return families
    .flatMap((family) => (Object.hasOwn(QUEUE_METRICS, family) ? QUEUE_METRICS[family]! : []))
    .map(([name, help, valueOf]) =>
      isPerObject
        ? {
            name,
            help,
            samples: queues.map((queue) => [{ vhost: queue.vhost.name, queue: queue.name }, valueOf(queue)]),
          }
        : single(name, help, sum(queues.map(valueOf))),
    );
}

function nodeMetrics(node: Node, queues: Queue[]): Metric[] {
  const { broker, connections } = node;
  const channels = connections.flatMap((connection) => [...connection.channels.values()]);
  const consumers = broker
    .queues()
    .flatMap((queue) => queue.consumers)
    .filter(({ channel }) => connections.includes(channel.connection));
  const protocol = { protocol: "amqp091" };
  return [
    single("connections", "Open connections", connections.length),
    single("channels", "Open channels", channels.length),
    single("consumers", "Consumers on those channels", consumers.length),
    single("queues", "Queues that this node leads", queues.length),
    single("alarms_memory_used_watermark", "1 while the memory alarm is raised", Number(node.alarm)),
    single("alarms_free_disk_space_watermark", "1 while the disk alarm is raised", 0),
    single("alarms_file_descriptor_limit", "1 while file descriptors have run out", 0),
    single("resident_memory_limit_bytes", "Use of memory at which the alarm is raised", node.memoryLimitBytes),
    single("process_resident_memory_bytes", "Memory that messages take", broker.memory.usedBytes),
    single("identity_info", "The node and its cluster", 1, {
      rabbitmq_node: node.name,
      rabbitmq_cluster: broker.clusterName,
    }),
    single("global_consumers", "Consumers by protocol", consumers.length, protocol),
    ...PUBLISHED_TOTALS.map(([name, help, valueOf]) =>
      single(`global_messages_${name}_total`, help, valueOf(broker.stats), protocol),
    ),
    ...QUEUE_TYPE_TOTALS.map(([name, help, valueOf]): Metric => ({
      name: `global_messages_${name}_total`,
      help,
      samples: QUEUE_TYPES.map((type) => [
        { ...protocol, queue_type: `rabbit_${type}_queue` },
        valueOf(broker.stats.ofQueueType(type)),
      ]),
    })),
  ];
}

function format({ name, help, samples }: Metric, prefix: string): string {
  const full = prefix + name;
  const quoted = (value: string): string => `"${value.replaceAll(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const rows = samples.map(([labels, value]) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${quoted(text)}`);
    // RabbitMQ prints its global counters as floats.
    return `${full}${pairs.length > 0 ? `{${pairs.join(",")}}` : ""} ${name.startsWith("global_") ? value.toFixed(1) : value}\n`;
  });
  return `# TYPE ${full} ${name.endsWith("_total") ? "counter" : "gauge"}\n# HELP ${full} ${help}\n${rows.join("")}`;
}

/** Answers `/metrics`, `/metrics/per-object` and `/metrics/detailed?family=…&vhost=…`. */
export function handleMetricsRequest(node: Node, address: string, isPerObject = false): ManagementResponse {
  const [path = "", query = ""] = address.split("?");
  const values = (name: string): string[] =>
    query.split("&").flatMap((pair) => (pair.startsWith(`${name}=`) ? pair.slice(name.length + 1) : []));
  const queues = node.broker.queues().filter(({ group }) => group.leader === node);
  let body: string[];
  if (/^\/metrics(\/per-object)?\/?$/.test(path)) {
    const ofQueues = queueMetrics(queues, Object.keys(QUEUE_METRICS), isPerObject || path.includes("per-object"));
    body = [...nodeMetrics(node, queues), ...ofQueues].map((metric) => format(metric, "rabbitmq_"));
  } else if (path === "/metrics/detailed") {
    const vhosts = values("vhost").map((name) => name.toLowerCase());
    const isAsked = ({ vhost }: Queue): boolean =>
      vhosts.length === 0 ||
      [vhost.name, encodeURIComponent(vhost.name)].some((name) => vhosts.includes(name.toLowerCase()));
    body = queueMetrics(queues.filter(isAsked), values("family"), true).map((metric) =>
      format(metric, "rabbitmq_detailed_"),
    );
  } else return { status: 404, headers: {}, body: "" };
  return { status: 200, headers: { "content-type": "text/plain; version=0.0.4" }, body: body.join("") };
}
