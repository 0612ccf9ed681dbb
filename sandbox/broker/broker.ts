import { AmqpError } from "../amqp/amqp-error";
import type { BrokerEvent, ReleaseName } from "../events/broker-events";
import type { Clock } from "../time/clock";
import type { Random } from "../time/random";
import { Network } from "./cluster/network";
import { DEFAULT_NODE_NAME, Node } from "./cluster/node";
import type { Connection } from "./connection/connection";
import { Context, type Ids, type Listener, newIds, NOBODY } from "./context";
import { clusterChanged } from "./descriptions";
import { preconditionFailed } from "./errors";
import { checkShort } from "./json-table";
import { DEFAULT_LIMITS, type Limits } from "./limits";
import type { Memory } from "./memory";
import { queueTypeNamed } from "./queues/arguments";
import type { Queue } from "./queues/queue";
import { DEFAULT_RELEASE, type Release, RELEASES } from "./release";
import { addBuiltInExchanges, addLogExchange } from "./routing/exchanges";
import { snapshot } from "./snapshot";
import { MessageStats } from "./stats";
import type { BrokerSocket, Peer, Transport } from "./transport";
import { type User, Users } from "./users";
import { Vhost, type VhostOptions } from "./vhost";

/** What a new broker has, as `RABBITMQ_DEFAULT_USER` and its like set it. */
export interface BrokerDefaults {
  defaultUser?: string;
  defaultPassword?: string;
  defaultVhost?: string;
  /** Of each new virtual host. */
  defaultQueueType?: string;
  guestFromAnywhere?: boolean;
}

export interface BrokerOptions extends BrokerDefaults {
  clock: Clock;
  random: Random;
  limits?: Partial<Limits>;
  /** The names of its nodes, which start at once. */
  nodes?: string[];
  release?: ReleaseName;
  ids?: Ids;
}

/**
 * RabbitMQ without I/O: bytes and a clock go in, bytes and events come out. A broker is a cluster, if only of one node,
 * and holds what its nodes share. `accept`, `stop` and `start` are for those who treat it as one server.
 */
export class Broker {
  /** Whether any node runs. */
  running = false;
  clusterName: string;
  /** Nodes of two releases behave as the older one. */
  release: Release;
  stats = new MessageStats();
  readonly clock: Clock;
  readonly limits: Limits;
  readonly memory: Memory;
  readonly users: Users;
  readonly vhosts = new Map<string, Vhost>();
  readonly nodes: Node[] = [];
  readonly network: Network;
  /** Those of all nodes that have finished their handshake. */
  readonly connections = new Map<number, Connection>();
  readonly context: Context;

  private readonly options: BrokerOptions;
  private defaults: BrokerDefaults;
  /** The last `cluster.changed`, as text. */
  private announced: string | undefined;
  private memoryLimitBytes: number | undefined;
  private reviewIsDue = false;

  constructor(options: BrokerOptions) {
    const { clock, random, limits, nodes = [DEFAULT_NODE_NAME], release, ids = newIds(), ...defaults } = options;
    this.options = { ...options, ids };
    this.clock = clock;
    this.limits = { ...DEFAULT_LIMITS, ...limits };
    this.release = release ? RELEASES[release] : DEFAULT_RELEASE;
    this.context = new Context(clock, random, this.limits, ids, () => this.announceAlarm());
    this.memory = this.context.memory;
    this.users = new Users((length) => random.bytes(length));
    this.network = new Network(this.context, this.nodes, () => this.review());
    this.clusterName = nodes[0] ?? DEFAULT_NODE_NAME;
    this.defaults = defaults;
    this.nodes.push(...nodes.map((name) => new Node(this, name, this.release)));
    this.addDefaults();
    this.start();
  }

  get startedAtMs(): number {
    return this.nodes[0]!.startedAtMs;
  }

  /** While false, no `message.*` or `get.empty` event is built. A listener that is falling behind may set it. */
  get messageEvents(): boolean {
    return this.context.messageEvents;
  }

  set messageEvents(wanted: boolean) {
    this.context.messageEvents = wanted;
  }

  node(name: string): Node | undefined {
    return this.nodes.find((node) => node.name === name);
  }

  /** A node may take the place of one with its name. */
  hasRoomFor(name: string): boolean {
    return this.nodes.length < this.limits.nodes || this.node(name) !== undefined;
  }

  queues(): Queue[] {
    return [...this.vhosts.values()].flatMap((vhost) => [...vhost.queues.values()]);
  }

  accept(transport: Transport, peer: Peer): BrokerSocket {
    return this.nodes[0]!.accept(transport, peer);
  }

  /** The listener must not change the broker. */
  subscribe(listener: Listener): () => void {
    return this.context.subscribe(listener);
  }

  snapshot(): BrokerEvent[] {
    return this.context.round(() => snapshot(this, this.context.nowMs));
  }

  /** What does not survive a restart goes now, so that a stopped broker shows what is on disk. */
  stop(): void {
    for (const node of this.nodes) node.stop();
  }

  start(): void {
    for (const node of this.nodes) node.start();
  }

  /** Becomes a new, running broker with the same nodes. Without `defaults` it keeps those that it had. */
  reset(defaults = this.defaults): void {
    this.stop();
    this.network.heal();
    this.erase(defaults, () => this.start());
  }

  /** Forgets everything, while no node runs. */
  erase(defaults = this.defaults, beforeDefaults?: () => void): void {
    this.context.round(() => {
      for (const name of this.vhosts.keys()) this.deleteVhost(name);
      for (const { name } of this.users.list()) this.users.remove(name);
      this.stats = new MessageStats();
      this.defaults = defaults;
      this.announced = undefined;
      this.context.emit?.({ type: "broker.reset" });
      beforeDefaults?.();
      this.addDefaults();
    });
  }

  /** A broker with this one's settings, and neither its data nor any node. */
  blankCopy(clusterName: string): Broker {
    return Object.assign(new Broker({ ...this.options, ...this.defaults, nodes: [] }), { clusterName });
  }

  /** Drops a node that has stopped, and the queues that only it had. */
  remove(node: Node): void {
    this.context.round(() => {
      this.nodes.splice(this.nodes.indexOf(node), 1);
      for (const queue of this.queues()) {
        if (queue.group.members.every((member) => member === node)) queue.remove("admin");
        else queue.group.remove(node);
      }
      this.review();
    });
  }

  /** Works out what follows from a change to a node or to the network: who leads, what arrives and what is given up. */
  review(): void {
    const { context, network, nodes } = this;
    context.round(() => {
      context.actor = NOBODY;
      network.review();
      const booting = nodes.filter((node) => node.state === "starting" && network.hasMajority(node));
      for (const node of booting) node.boot();
      const [wasRunning, running] = [this.running, nodes.filter((node) => node.running)];
      this.running = running.length > 0;
      this.release =
        nodes.map(({ release }) => release).sort((a, b) => a.name.localeCompare(b.name))[0] ?? this.release;
      if (this.running && !wasRunning) context.emit?.({ type: "broker.started" });

      // An alarm on any node blocks the publishers of all.
      const limitBytes = Math.min(this.limits.memoryBytes, ...running.map((node) => node.memoryLimitBytes));
      if (booting.length > 0 || (this.running && limitBytes !== this.memoryLimitBytes))
        this.memory.setLimit(limitBytes);
      this.memoryLimitBytes = limitBytes;

      const queues = this.reviewPlacements();
      const channels = [...this.connections.values()].flatMap(({ channels }) => [...channels.values()]);
      for (const channel of channels) channel.review();
      for (const queue of queues) queue.review();
      context.runDeferred();
      for (const channel of channels) channel.mailbox.retry();
      if (wasRunning && !this.running) context.emit?.({ type: "broker.stopped" });
    });
  }

  /** One review for all that ask in a round, or whose timers are due together. */
  reviewSoon(): void {
    if (this.reviewIsDue) return;
    this.reviewIsDue = true;
    this.context.setTimer(0, () => {
      this.reviewIsDue = false;
      this.review();
    });
  }

  /** The first half of a review, which moves no message. */
  reviewPlacements(): Queue[] {
    this.network.review();
    this.announceCluster();
    const queues = this.queues();
    for (const queue of queues) queue.reviewPlacement();
    return queues;
  }

  /** As when the network fails: the client is told nothing. */
  cutConnection(id: number): boolean {
    const link = this.connections.get(id)?.link;
    this.context.round(() => link?.cut("lost"));
    return link !== undefined;
  }

  closeConnection(id: number, reason: string): boolean {
    const link = this.connections.get(id)?.link;
    this.context.round(() => link?.force(reason));
    return link !== undefined;
  }

  vhost(name: string): Vhost {
    const vhost = this.vhosts.get(name);
    if (!vhost) throw new AmqpError("NOT_FOUND", `vhost ${name} not found`);
    return vhost;
  }

  /** Adds a vhost, or changes what is given of an existing one. */
  addVhost(name: string, options: VhostOptions = {}): Vhost {
    const { defaultQueueType } = options;
    const queueType = queueTypeNamed(defaultQueueType);
    // Definitions exported from older releases say "undefined" for none.
    if (!queueType && defaultQueueType !== undefined && defaultQueueType !== "undefined") {
      throw preconditionFailed(`unsupported queue type '${defaultQueueType}'`);
    }
    const vhost = this.vhosts.get(name) ?? this.context.round(() => this.createVhost(checkShort("vhost name", name)));
    vhost.description = options.description ?? vhost.description;
    vhost.tags = options.tags ?? vhost.tags;
    vhost.defaultQueueType = queueType ?? vhost.defaultQueueType;
    return vhost;
  }

  deleteVhost(name: string): void {
    const vhost = this.vhost(name);
    this.context.round(() => {
      this.closeWhere((connection) => connection.vhost === vhost, `vhost '${name}' is deleted`);
      this.context.runDeferred();
      vhost.empty();
      for (const { permissions, topicPermissions } of this.users.list()) {
        permissions.delete(name);
        topicPermissions.delete(name);
      }
      this.vhosts.delete(name);
      this.context.emit?.({ type: "vhost.deleted", vhost: name });
    });
  }

  deleteUser(name: string): void {
    this.users.remove(name);
    this.context.round(() => this.closeWhere(({ user }) => user.name === name, `user '${name}' is deleted`));
  }

  /** A null password means that a certificate has proved the name. */
  authenticate(name: string, password: string | null, loopback: boolean): User | undefined {
    if (name === "guest" && !loopback && !this.defaults.guestFromAnywhere) return undefined;
    return password === null ? this.users.get(name) : this.users.withPassword(name, password);
  }

  private addDefaults(): void {
    const { defaultUser = "guest", defaultPassword = "guest", defaultVhost = "/" } = this.defaults;
    addLogExchange(this.addVhost(defaultVhost, { description: "Default virtual host" }));
    this.users.put(defaultUser, { password: defaultPassword, tags: ["administrator"] });
    this.users.setPermissions(defaultUser, defaultVhost, { configure: ".*", write: ".*", read: ".*" });
  }

  private createVhost(name: string): Vhost {
    const vhost = new Vhost(this, name);
    vhost.defaultQueueType = queueTypeNamed(this.defaults.defaultQueueType) ?? vhost.defaultQueueType;
    this.vhosts.set(name, vhost);
    this.context.emit?.({ type: "vhost.added", vhost: name });
    addBuiltInExchanges(vhost);
    return vhost;
  }

  private closeWhere(picks: (connection: Connection) => boolean, reason: string): void {
    for (const connection of this.connections.values()) if (picks(connection)) connection.link.force(reason);
  }

  private announceCluster(): void {
    if (this.nodes.length < 2 && !this.announced) return;
    const event = clusterChanged(this);
    const text = JSON.stringify(event);
    if (text !== this.announced) this.context.emit?.(event);
    this.announced = text;
  }

  private announceAlarm(): void {
    this.context.emit?.({ type: "broker.alarm", blocked: this.memory.alarm });
    this.announceCluster();
    if (!this.memory.alarm) for (const connection of this.connections.values()) connection.unblock();
  }
}
