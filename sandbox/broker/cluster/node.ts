import type { NodeState, NodeStatus } from "../../events/broker-events";
import type { Broker } from "../broker";
import type { Connection } from "../connection/connection";
import { USUAL_MECHANISMS } from "../connection/handshake";
import { Link } from "../connection/link";
import type { Release } from "../release";
import type { BrokerSocket, Peer, Transport } from "../transport";

export const DEFAULT_NODE_NAME = "rabbit@localhost";

/** The names in a cluster that Warren makes for the learner. */
export const numberedNodes = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `rabbit@node${index + 1}`);

/** The world around a node, where it is more than the node's own cluster. */
export interface Surroundings {
  /** The node that answers to a name, in whatever cluster. */
  find(name: string): Node | undefined;
  /** Call `Broker.review` when the answer changes. */
  reaches(peer: Node): boolean;
}

/** One server: its clients, its alarm and its life. All else belongs to its cluster, the `broker`. */
export class Node {
  state: NodeState = "stopped";
  /** Frozen, as by SIGSTOP. Its sockets stay open, and it answers nobody. */
  paused = false;
  /** In maintenance mode: it has no clients, and takes no part in quorum queues. */
  draining = false;
  startedAtMs: number;
  memoryLimitBytes: number;
  /** Nodes talk only if theirs are the same. */
  cookie = "";
  /** Those that are enabled, by RabbitMQ's names. */
  plugins: ReadonlySet<string> = new Set();
  /** The ways to log in that it is configured with. */
  mechanisms = USUAL_MECHANISMS;
  /** How its shovels reach another host. Undefined from it means that nothing answers. */
  dial?: (host: string, port: number, transport: Transport, label: string) => BrokerSocket | undefined;
  surroundings: Surroundings = { find: (name) => this.broker.node(name), reaches: () => true };

  private readonly links = new Set<Link>();
  private readonly listeners = new Set<() => void>();

  constructor(
    /** Changes when the node joins or leaves a cluster. */
    public broker: Broker,
    readonly name: string,
    public release: Release,
  ) {
    this.startedAtMs = broker.clock.now();
    this.memoryLimitBytes = broker.limits.memoryBytes;
  }

  get running(): boolean {
    return this.state === "running";
  }

  /** Whether its AMQP port is open. */
  get serving(): boolean {
    return this.running && !this.draining;
  }

  /** Whether it has its data open: it runs, or waits for a majority so as to. */
  get up(): boolean {
    return this.running || this.state === "starting";
  }

  /** Whether its process exists, so that `rabbitmqctl` has something to talk to. */
  get alive(): boolean {
    return this.up || this.state === "stopped";
  }

  get alarm(): boolean {
    const { memory } = this.broker;
    return this.running && memory.alarm && this.memoryLimitBytes <= Math.max(memory.limitBytes, memory.usedBytes);
  }

  get connections(): Connection[] {
    return [...this.links].flatMap(({ connection }) => connection ?? []);
  }

  get status(): NodeStatus {
    const { name, state, paused, draining, alarm } = this;
    return { name, state, paused, draining, alarm };
  }

  accept(transport: Transport, peer: Peer): BrokerSocket {
    const { context, limits } = this.broker;
    return context.round(() => {
      const link: Link = new Link(this, transport, peer, () => this.links.delete(link));
      this.links.add(link);
      if (!this.serving || this.links.size > limits.connections) link.cut("lost");
      return link;
    });
  }

  /** The listener is called after each change of the node's state or cluster, and must change neither. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** It runs once it can reach a majority of its cluster, which may be at once. */
  start(): void {
    if (!this.up) this.change(() => (this.state = "starting"));
  }

  /** `rabbitmqctl stop_app`: clients are told why, and the process stays. */
  stop(): void {
    if (this.up) this.shutDown("stopped");
  }

  /** As on SIGTERM: a `stop`, and then the process ends. */
  halt(): void {
    if (this.alive) this.shutDown("halted");
  }

  /** As on SIGKILL: nobody is told anything. */
  kill(): void {
    if (!this.alive) return;
    this.change(() => {
      this.state = "killed";
      this.paused = this.draining = false;
      // First, so that nothing is handed to this node's other clients on their way out.
      this.broker.reviewPlacements();
      for (const link of this.links) link.cut("killed");
    });
  }

  setPaused(paused: boolean): void {
    if (paused === this.paused || !this.alive) return;
    this.change(() => {
      this.paused = paused;
      if (!paused) for (const link of this.links) link.thaw();
    });
  }

  drain(): void {
    if (!this.serving) return;
    this.change(() => {
      for (const link of this.links) link.shutDown("Node was put into maintenance mode", "forced");
      this.draining = true;
    });
  }

  revive(): void {
    if (this.draining) this.change(() => (this.draining = false));
  }

  setMemoryLimit(bytes: number): void {
    this.change(() => (this.memoryLimitBytes = bytes));
  }

  /** Gives up its own data, and becomes a member of the peer's cluster. */
  join({ broker }: Node): void {
    if (broker !== this.broker) this.whileStopped(() => this.moveTo(broker));
  }

  /** Becomes a blank cluster of one, and stays stopped. */
  reset(): void {
    this.stop();
    if (this.broker.nodes.length > 1) this.moveTo(this.broker.blankCopy(this.name));
    else this.broker.erase();
  }

  /** For the broker, when a node that is starting has found its majority. */
  boot(): void {
    this.state = "running";
    this.startedAtMs = this.broker.context.nowMs;
    this.memoryLimitBytes = this.broker.limits.memoryBytes;
    this.broker.context.defer(() => this.notify());
  }

  private whileStopped(work: () => void): void {
    const { up } = this;
    this.stop();
    work();
    if (up) this.start();
  }

  private moveTo(broker: Broker): void {
    this.broker.remove(this);
    // A member that has lost its data comes back as a new one.
    broker.node(this.name)?.reset();
    this.broker = broker;
    this.change(() => broker.nodes.push(this));
  }

  private shutDown(state: NodeState): void {
    this.setPaused(false);
    this.change(() => {
      for (const link of this.links)
        link.shutDown("broker forced connection closure with reason 'shutdown'", "shutdown");
      this.broker.context.runDeferred();
      this.state = state;
      this.draining = false;
    });
  }

  private change(work: () => unknown): void {
    this.broker.context.round(() => {
      work();
      this.broker.review();
    });
    this.notify();
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}
