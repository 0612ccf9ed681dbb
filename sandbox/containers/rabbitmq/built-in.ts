import type { Container } from "../container";
import { DEFAULT_NETWORK } from "../container-network";
import type { ContainerSpec } from "../container-spec";
import type { DockerEngine } from "../engine";
import { rabbitmqImage } from "./image";
import { AMQP_PORT, MANAGEMENT_PORT } from "./settings";

/** Starts the lesson's own RabbitMQ, which accepts connections at once. `offset` is added to its published ports. */
export function startBuiltIn(engine: DockerEngine, changes: Partial<ContainerSpec> = {}, offset = 0): Container {
  const silent = { warn() {} };
  const ports = [AMQP_PORT, MANAGEMENT_PORT].map((port) => ({
    address: "0.0.0.0",
    host: port + offset,
    lastHost: port + offset,
    container: port,
  }));
  const container = engine.create(silent, {
    name: "rabbitmq",
    hostname: "localhost",
    image: engine.images.get(`rabbitmq:${rabbitmqImage.usualTag}`),
    env: {},
    ports,
    mounts: [],
    endpoints: [{ network: DEFAULT_NETWORK, aliases: [] }],
    builtIn: true,
    ...changes,
  });
  engine.start(silent, container);
  return container;
}
