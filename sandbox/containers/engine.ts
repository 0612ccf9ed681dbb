import type { ContainerEvent, Placement } from "../events/container-events";
import type { Bridge } from "../kernel/bridge";
import type { Host } from "../kernel/host";
import type { Kernel } from "../kernel/kernel";
import type { Stdio } from "../kernel/streams";
import { descriptorOf, LANGUAGES } from "../languages/languages";
import type { Commands } from "../shell/context";
import type { Task } from "../shell/task";
import { Random } from "../time/random";
import { Container } from "./container";
import { DEFAULT_NETWORK } from "./container-network";
import type { ContainerSpec } from "./container-spec";
import { daemonError, NotSimulated } from "./errors";
import type { Guest } from "./guest";
import { ImageStore } from "./images/image-store";
import { staleFiles } from "./project-files";
import { RabbitNodes } from "./rabbitmq/nodes";
import { explainRefusal } from "./refusals";
import { Volumes } from "./volumes";

/** docs/containers.md lists these. */
export const CONTAINER_LIMITS = { containers: 100, networks: 15 };
const FIRST_RANDOM_PORT = 32_768;

/** The command that asks the engine for something. */
export interface Client {
  cwd: string;
  task: Task;
  warn(message: string): void;
}

/** The simulated Docker daemon. */
export class DockerEngine {
  readonly containers = new Set<Container>();
  readonly networks = new Map<string, Bridge>();
  readonly guests = new WeakMap<Host, Guest>();
  readonly images: ImageStore;
  readonly volumes: Volumes;
  readonly rabbitNodes: RabbitNodes;
  /** Not the machine's, so that using Docker changes nothing that a program draws. */
  private readonly random = new Random(FIRST_RANDOM_PORT);
  private readonly announced = new WeakMap<Container, string>();
  private readonly watchers = new Set<() => void>();
  private portsTaken = 0;

  constructor(
    readonly kernel: Kernel,
    readonly commands: Commands,
  ) {
    this.images = new ImageStore(kernel);
    this.volumes = new Volumes(kernel);
    this.rabbitNodes = new RabbitNodes(kernel);
    this.addNetwork(DEFAULT_NETWORK);
    kernel.network.explain = (from, host, port) => explainRefusal([...this.containers], from, host, port);
  }

  get isBooting(): boolean {
    return [...this.containers].some(({ server, state }) => server?.booting && state === "running");
  }

  newId(): string {
    return this.random.text(64, "0123456789abcdef");
  }

  nextFreePort(): number {
    const port = FIRST_RANDOM_PORT + (this.portsTaken++ % (FIRST_RANDOM_PORT / 2));
    return this.kernel.network.gateway.listensOn(port) ? this.nextFreePort() : port;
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

  containerAt(host: Host): Container | undefined {
    return host.placement && [...this.containers].find(({ guest }) => guest.host === host);
  }

  create(client: Pick<Client, "warn">, spec: ContainerSpec, predecessor?: Container): Container {
    const namesake = [...this.containers].find(({ name }) => name === spec.name);
    if (namesake?.spec.builtIn) {
      this.makeWay(client);
      this.forget(namesake);
    } else if (namesake) {
      throw daemonError(
        `Conflict. The container name "/${spec.name}" is already in use by container "${namesake.id}". ` +
          "You have to remove (or rename) that container to be able to reuse that name.",
      );
    }
    if (this.containers.size >= CONTAINER_LIMITS.containers) {
      const limit = `${CONTAINER_LIMITS.containers} containers`;
      throw new NotSimulated(`more than ${limit}`, `Error response from daemon: there are ${limit} already`);
    }
    const container = new Container(this, this.newId(), spec);
    this.volumes.mountAll(container, predecessor);
    this.containers.add(container);
    this.announce(container);
    return container;
  }

  start(client: Pick<Client, "warn">, container: Container, stdin?: Stdio["stdin"]): void {
    const { image, ports, builtIn } = container.spec;
    const isInTheWay = ({ spec, network }: Container): boolean =>
      spec.builtIn === true &&
      (spec.image.base.kind === image.base.kind ||
        network.published.some((one) => ports.some(({ host }) => host === one.host)));
    if (!builtIn && !container.isUp && [...this.containers].some(isInTheWay)) this.makeWay(client);
    container.start(stdin);
    this.reportIfStale(container);
  }

  /** Lets the workers of containers that will start together be made together. */
  prepareFor(containers: Container[]): void {
    for (const { image, runtime } of LANGUAGES.map(descriptorOf)) {
      const { length } = containers.filter(({ isUp, spec }) => !isUp && spec.image.base.kind.name === image.name);
      if (length > 1) this.kernel.workers.expect?.(runtime, length);
    }
  }

  async remove(container: Container): Promise<void> {
    await container.kill();
    this.forget(container);
  }

  /** Removes a container that does not run. */
  forget(container: Container): void {
    if (!this.containers.delete(container)) return;
    this.kernel.network.setLink(container.network.stack, undefined, {});
    this.emit({ type: "container.removed", at: this.kernel.clock.now(), ...container.placement });
  }

  networkNamed(name: string): Bridge {
    const bridge = this.networks.get(name);
    if (!bridge) throw daemonError(`network ${name} not found`);
    return bridge;
  }

  addNetwork(name: string, internal = false): void {
    if (this.networks.has(name)) throw daemonError(`network with name ${name} already exists`);
    if (this.networks.size >= CONTAINER_LIMITS.networks)
      throw daemonError("all predefined address pools have been fully subnetted");
    this.networks.set(name, this.kernel.network.addBridge(name, { internal }));
  }

  removeNetwork(name: string): void {
    const bridge = this.networkNamed(name);
    if (name === DEFAULT_NETWORK) throw daemonError(`${name} is a pre-defined network and cannot be removed`);
    if (bridge.members.size > 0)
      throw daemonError(`error while removing network: network ${name} has active endpoints`);
    this.networks.delete(name);
    this.kernel.network.bridges.delete(bridge);
  }

  userOfVolume(name: string): Container | undefined {
    return [...this.containers].find(({ spec }) =>
      spec.mounts.some(({ type, source }) => type === "volume" && source === name),
    );
  }

  removeVolume(name: string): void {
    const user = this.userOfVolume(name);
    if (user) throw daemonError(`remove ${name}: volume is in use - [${user.id}]`);
    if (!this.volumes.named.delete(name)) throw daemonError(`get ${name}: no such volume`);
  }

  /** Is called after each change to any container. */
  subscribe(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  until(condition: () => boolean): Promise<void> {
    if (condition()) return Promise.resolve();
    return new Promise((resolve) => {
      const unsubscribe = this.subscribe(() => {
        if (!condition()) return;
        unsubscribe();
        resolve();
      });
    });
  }

  announce(container: Container): void {
    const { status } = container;
    const text = JSON.stringify(status);
    if (!this.containers.has(container) || this.announced.get(container) === text) return;
    this.announced.set(container, text);
    this.emit({ type: "container.changed", at: this.kernel.clock.now(), ...status });
  }

  reportUnsupported(feature: string, placement?: Placement): void {
    this.emit({ type: "container.unsupported", at: this.kernel.clock.now(), feature, ...placement });
  }

  private reportIfStale({ spec, placement }: Container): void {
    const files = staleFiles(spec, this.kernel.host.files);
    if (files.length === 0) return;
    this.emit({ type: "image.stale", at: this.kernel.clock.now(), ...placement, image: spec.image.name, files });
  }

  snapshot(): ContainerEvent[] {
    const at = this.kernel.clock.now();
    return [...this.containers].map(({ status }) => ({ type: "container.changed", at, ...status }));
  }

  dispose(): void {
    for (const container of this.containers) void container.kill();
  }

  private emit(event: ContainerEvent): void {
    this.kernel.emit(event);
    for (const watcher of this.watchers) watcher();
  }

  /** A tutorial starts its own RabbitMQ, and knows nothing of the one that was here first. */
  private makeWay(client: Pick<Client, "warn">): void {
    const builtIn = [...this.containers].filter(({ spec, isUp }) => spec.builtIn && isUp);
    if (builtIn.length > 0)
      client.warn("Docker is simulated here. Your container takes over from the built-in RabbitMQ.");
    for (const container of builtIn) container.stopAtOnce();
  }
}
