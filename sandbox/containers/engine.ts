// The simulated Docker daemon. There is one broker, so one container runs at a time, and the broker holds the data of
// the node that ran last. A container finds that data again if it has the same storage and the same node name.

import type { Broker } from "../broker";
import { Random } from "../time/random";
import type { Kernel } from "../kernel/kernel";
import type { NetworkStack } from "../kernel/network-stack";
import { ToolError } from "../shell/tool-error";
import { Container, isDataFolder } from "./container";
import { AMQP_PORT, hostNetworkPorts, type ContainerSpec, type Image, type PortMapping } from "./container-spec";

const MAX_CONTAINERS = 100;
const FIRST_RANDOM_PORT = 32_768;

const BUILT_IN: ContainerSpec = {
  name: "rabbitmq",
  hostname: "localhost",
  image: { name: "rabbitmq:4-management", management: true, env: {} },
  env: {},
  ports: hostNetworkPorts(),
  mounts: [],
};

/** The command that asks the daemon for something. */
export interface Client {
  machine: Pick<Kernel, "clock" | "host">;
  warn(message: string): void;
}

export function daemonError(message: string, status = 1): ToolError {
  return new ToolError(`Error response from daemon: ${message}`, status);
}

export class DockerEngine {
  readonly containers = new Set<Container>();
  readonly volumes = new Set<string>();
  readonly networks = new Set<string>();
  readonly images = new Map<string, Image>();
  running: Container | undefined;
  /** Not the machine's, so that using Docker changes nothing that a program draws. */
  private readonly random = new Random(AMQP_PORT);
  /** Each as `storage/node`. */
  private readonly storedNodes = new Set<string>();
  private nodeInBroker: string | undefined;
  private portsTaken = 0;

  constructor(
    private readonly broker: Broker,
    private readonly network: NetworkStack,
    private readonly onPortsChange: () => void,
  ) {
    broker.subscribe((event) => this.running?.record(event));
  }

  /** Makes the broker, as it is, the built-in container. */
  adoptBroker(): void {
    const container = this.add(BUILT_IN, this.broker.startedAtMs);
    this.nodeInBroker = `${container.storage}/${container.nodeName}`;
    this.storedNodes.add(this.nodeInBroker);
    this.occupy(container, this.broker.startedAtMs);
    container.recordStart(this.broker.startedAtMs);
    this.onPortsChange();
  }

  newId(): string {
    return this.random.text(64, "0123456789abcdef");
  }

  /** By name, or by the start of its id. */
  find(name: string): Container | undefined {
    const all = [...this.containers];
    return all.find((one) => one.name === name) ?? all.find((one) => name !== "" && one.id.startsWith(name));
  }

  get(name: string): Container {
    const container = this.find(name);
    if (!container) throw daemonError(`No such container: ${name}`);
    return container;
  }

  create(client: Client, spec: ContainerSpec, anonymousVolume?: string): Container {
    const namesake = [...this.containers].find(({ name }) => name === spec.name);
    if (namesake?.spec === BUILT_IN) {
      this.makeWay(client);
      this.remove(client, namesake);
    } else if (namesake) {
      throw daemonError(
        `Conflict. The container name "/${spec.name}" is already in use by container "${namesake.id}". ` +
          "You have to remove (or rename) that container to be able to reuse that name.",
      );
    }
    if (this.containers.size >= MAX_CONTAINERS) throw daemonError(`there are ${MAX_CONTAINERS} containers already`);
    for (const { source, target } of spec.mounts) {
      if (source && !source.startsWith("/")) this.volumes.add(source);
      if (target.startsWith("/etc/rabbitmq")) client.warn(`${target} has no effect, because Docker is simulated here.`);
      else if (target.startsWith("/var/lib/rabbitmq/") && !isDataFolder(target)) {
        client.warn(`A volume at ${target} keeps no data here. Mount it at /var/lib/rabbitmq.`);
      }
    }
    return this.add(spec, client.machine.clock.now(), anonymousVolume);
  }

  start(client: Client, container: Container): void {
    if (container === this.running) return;
    this.makeWay(client);
    const taken = container.spec.ports.find(({ host }) => host && this.isTaken(host));
    if (taken)
      throw daemonError(
        `failed to set up container networking: Bind for ${taken.address}:${taken.host} failed: port is already allocated`,
      );
    if (this.running) {
      throw daemonError(
        `Docker is simulated here, and runs one RabbitMQ at a time. First type: docker stop ${this.running.name}`,
      );
    }
    this.loadData(client, container);
    this.broker.stop();
    this.occupy(container, client.machine.clock.now());
    this.broker.start();
  }

  stop(client: Client, container: Container, killed = false): void {
    if (container !== this.running) return;
    const nowMs = client.machine.clock.now();
    // Clients of a killed broker get no goodbye.
    if (killed) for (const id of Array.from(this.broker.connections.keys())) this.broker.cutConnection(id);
    else container.write(nowMs, "notice", "SIGTERM received - shutting down");
    this.broker.stop();
    this.running = undefined;
    Object.assign(container, { state: "exited", changedAtMs: nowMs, exitCode: killed ? 137 : 0 });
    for (const follower of container.followers) follower(null);
    if (container.spec.removeWhenStopped) this.containers.delete(container);
  }

  restart(client: Client, container: Container): void {
    this.stop(client, container);
    this.containers.add(container);
    this.start(client, container);
  }

  remove(client: Client, container: Container): void {
    this.stop(client, container);
    this.containers.delete(container);
  }

  removeVolume(name: string): void {
    const user = [...this.containers].find(({ spec }) => spec.mounts.some(({ source }) => source === name));
    if (user) throw daemonError(`remove ${name}: volume is in use - [${user.id}]`);
    if (!this.volumes.delete(name)) throw daemonError(`get ${name}: no such volume`);
    for (const node of this.storedNodes) if (node.startsWith(`${name}/`)) this.storedNodes.delete(node);
  }

  private add(spec: ContainerSpec, nowMs: number, anonymousVolume?: string): Container {
    const container = new Container(this.newId(), spec, nowMs, anonymousVolume);
    this.containers.add(container);
    this.images.set(spec.image.name, spec.image);
    return container;
  }

  private occupy(container: Container, nowMs: number): void {
    const published = (port: PortMapping): PortMapping => ({
      ...port,
      host: port.host || FIRST_RANDOM_PORT + this.portsTaken++,
    });
    this.running = Object.assign(container, {
      state: "running",
      changedAtMs: nowMs,
      ports: container.spec.ports.map(published),
    });
  }

  /** A tutorial starts its own RabbitMQ, and knows nothing of the one that was here first. */
  private makeWay(client: Client): void {
    if (this.running?.spec !== BUILT_IN) return;
    client.warn("Docker is simulated here. Your container takes over from the built-in RabbitMQ.");
    this.stop(client, this.running);
  }

  private isTaken(port: number): boolean {
    if (this.running?.ports.some(({ host }) => host === port)) return true;
    const listener = this.network.listen(port, () => {});
    if (listener !== "EADDRINUSE") listener.close();
    return listener === "EADDRINUSE";
  }

  /** As in the real image, the default user and vhost count only when the node starts with no data. */
  private loadData(client: Client, { storage, nodeName, env }: Container): void {
    const node = `${storage}/${nodeName}`;
    const { files } = client.machine.host;
    if (storage.startsWith("/")) {
      if (!files.isFolder(node)) this.storedNodes.delete(node);
      files.apply({ op: "mkdir", path: node });
    }
    if (this.storedNodes.has(node)) {
      if (node === this.nodeInBroker) return;
      client.warn(
        "Docker is simulated here, and keeps only the data of the last RabbitMQ that ran. This one starts empty, where a real one would not.",
      );
    }
    this.storedNodes.add(node);
    this.nodeInBroker = node;
    this.broker.reset({
      defaultUser: env.RABBITMQ_DEFAULT_USER || "guest",
      defaultPassword: env.RABBITMQ_DEFAULT_PASS || "guest",
      defaultVhost: env.RABBITMQ_DEFAULT_VHOST || "/",
    });
  }
}
