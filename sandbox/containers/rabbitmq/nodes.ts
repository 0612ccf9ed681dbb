import { Broker, newIds, type Node } from "../../broker";
import type { Kernel } from "../../kernel/kernel";
import { LIMITS } from "../../kernel/limits";
import { Random } from "../../time/random";
import type { Container } from "../container";
import type { RabbitService } from "./service";

type BrokerOptions = Partial<ConstructorParameters<typeof Broker>[0]>;

/**
 * The RabbitMQ nodes of a machine. The event log, and so the picture and the checks, follow one broker at a time: the
 * one that started last or that a client last came to, unless the one before it is still in use.
 */
export class RabbitNodes {
  /** Those whose process runs, oldest first. */
  readonly services = new Set<RabbitService>();
  watched: Broker;
  /** Whether the lesson's own nodes skip the seconds that any other takes to boot. */
  builtInBootAtOnce = true;
  /** Of a node whose settings name none. */
  readonly usualLimits: Broker["limits"];
  /** A node's data stays in memory for as long as its data folder exists. */
  private readonly stored = new WeakMap<object, Node>();
  private readonly containers = new WeakMap<Node, Container>();
  private readonly visited = new WeakSet<Broker>();
  private readonly ids = newIds();
  private readonly random: Random;
  private unwatch: (() => void) | undefined;

  constructor(private readonly kernel: Kernel) {
    this.random = new Random(kernel.random.seed());
    this.watched = this.newBroker({});
    this.watched.stop();
    this.usualLimits = { ...this.watched.limits };
    kernel.network.subscribe(() => this.reviewLinks());
  }

  /** The one that `rabbitmqctl` reaches from the learner's own computer. */
  get current(): RabbitService | undefined {
    const services = [...this.services];
    const watched = services.filter(({ node }) => node?.broker === this.watched);
    return watched.find(({ node }) => node!.running && !node!.paused) ?? watched[0] ?? services.at(-1);
  }

  find(folder: object): Node | undefined {
    return this.stored.get(folder);
  }

  /** The container that a node runs in, or last ran in. */
  containerOf(node: Node): Container | undefined {
    return this.containers.get(node);
  }

  house(node: Node, container: Container): void {
    this.containers.set(node, container);
  }

  /** A blank node, running as a cluster of one. */
  create(folder: object, name: string, options: BrokerOptions): Node {
    const node = this.newBroker({ ...options, nodes: [name] }).nodes[0]!;
    this.stored.set(folder, node);
    return node;
  }

  /** The log turns to this broker, unless the one that it follows has clients. */
  notice(broker: Broker): void {
    if (broker === this.watched || this.watched.connections.size > 0) return;
    this.unwatch?.();
    this.watched = broker;
    for (const event of broker.snapshot()) this.kernel.emit(event);
    this.unwatch = broker.subscribe((event) => this.kernel.emit(event));
  }

  /** Call when a client comes to a broker. */
  visit(broker: Broker): void {
    this.visited.add(broker);
    this.notice(broker);
    for (const { node } of this.services) {
      if (!node || node.broker === this.watched || !this.visited.has(node.broker)) continue;
      const container = this.containerOf(node);
      if (container)
        this.kernel.emit({ type: "container.otherBroker", at: this.kernel.clock.now(), container: container.name });
    }
  }

  /** Call when a node has stopped, or has moved to another cluster. */
  review(): void {
    const other = [...this.services].findLast(({ node }) => node?.running)?.node;
    if (other && !this.watched.running) this.notice(other.broker);
  }

  /** Stops and starts the watched broker in no time. With no container running, there is nothing to restart. */
  restart(): void {
    const nodes = [...this.services].flatMap(({ node }) => (node?.broker === this.watched ? node : []));
    for (const node of nodes) node.stop();
    for (const node of nodes) node.start();
  }

  private reviewLinks(): void {
    const brokers = new Set([...this.services].flatMap(({ node }) => node?.broker ?? []));
    for (const broker of brokers) if (broker.nodes.length > 1) broker.review();
  }

  private newBroker(options: BrokerOptions): Broker {
    const { kernel, random, ids } = this;
    return new Broker({
      clock: kernel.clock,
      random,
      ids,
      limits: { memoryBytes: LIMITS.brokerMemoryBytes },
      ...options,
    });
  }
}
