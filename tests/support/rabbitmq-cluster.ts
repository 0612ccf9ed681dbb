import { checkPorts, type RealRabbit, startRabbitMq } from "./rabbitmq";

/** Real nodes on loopback that start together and find each other. They share an epmd, so stop them together. */
export async function startRabbitCluster(size: number): Promise<RealRabbit[]> {
  const [epmdPort, ...ports] = await checkPorts(Array.from({ length: size + 1 }, () => 0));
  const cluster = { epmdPort: epmdPort!, cookie: crypto.randomUUID() };
  const config = [
    "cluster_formation.peer_discovery_backend = classic_config",
    ...ports.map((port, index) => `cluster_formation.classic_config.nodes.${index + 1} = warren${port}@localhost`),
  ];
  const started = await Promise.allSettled(ports.map((port) => startRabbitMq({ port, config, cluster })));
  const nodes = started.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  if (nodes.length === size) return nodes;
  await Promise.all(nodes.map((node) => node.stop()));
  throw started.find((result) => result.status === "rejected")!.reason;
}
