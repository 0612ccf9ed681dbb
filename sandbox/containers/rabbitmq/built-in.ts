import { DEFAULT_RELEASE, numberedNodes } from "../../broker";
import { encodeText } from "../../bytes/text";
import type { BrokerSetup } from "../../lesson/broker-setup";
import { DEFAULT_NETWORK } from "../container-network";
import type { ContainerSpec } from "../container-spec";
import type { DockerEngine } from "../engine";
import { AMQP_PORT, MANAGEMENT_PORT, METRICS_PORT } from "./settings";

const CLUSTER_NETWORK = "cluster";

/** Starts the lesson's own RabbitMQ, which accepts connections at once. */
export function startBuiltIn(engine: DockerEngine, setup: BrokerSetup): void {
  if (setup === "stopped") return;
  const { nodes, rabbitmq = DEFAULT_RELEASE.name } = setup === "running" ? { nodes: 1, rabbitmq: undefined } : setup;
  const image = engine.images.get(`rabbitmq:${rabbitmq}-management`);
  if (nodes === 1) return startNode(engine, { image }, 0);

  engine.addNetwork(CLUSTER_NETWORK);
  const names = numberedNodes(nodes);
  const peers = names.map((name, index) => `cluster_formation.classic_config.nodes.${index + 1} = ${name}\n`);
  for (const [index, name] of names.entries()) {
    const host = name.split("@")[1]!;
    const env = { RABBITMQ_ERLANG_COOKIE: "carrots" };
    const endpoints = [{ network: CLUSTER_NETWORK, aliases: [] }];
    startNode(engine, { image, name: host, hostname: host, env, endpoints }, index, peers.join(""));
  }
}

/** `offset` is added to its published ports. */
function startNode(
  engine: DockerEngine,
  changes: Partial<ContainerSpec> & Pick<ContainerSpec, "image">,
  offset: number,
  config?: string,
): void {
  const silent = { warn() {} };
  const ports = [AMQP_PORT, MANAGEMENT_PORT, METRICS_PORT].map((port) => ({
    address: "0.0.0.0",
    host: port + offset,
    lastHost: port + offset,
    container: port,
  }));
  const container = engine.create(silent, {
    name: "rabbitmq",
    hostname: "localhost",
    env: {},
    ports,
    mounts: [],
    endpoints: [{ network: DEFAULT_NETWORK, aliases: [] }],
    builtIn: true,
    ...changes,
  });
  if (config)
    container.guest.host.files.apply({
      op: "write",
      path: "/etc/rabbitmq/conf.d/20-cluster.conf",
      data: encodeText(config),
    });
  engine.start(silent, container);
}
