import type { FieldTable } from "../../amqp/field-table";
import { decodeProperties } from "../../amqp/properties";
import type { Depth, InQueue, QueueType, RemovalReason } from "../../events/broker-events";
import type { MessageProperties } from "../../events/values";
import { invariant } from "../../text/invariant";
import { Group } from "../cluster/group";
import type { Node } from "../cluster/node";
import { type Sender, Transit } from "../cluster/transit";
import type { Channel } from "../connection/channel";
import type { Connection } from "../connection/connection";
import type { Link } from "../connection/link";
import type { Context } from "../context";
import { consumerAdded } from "../descriptions";
import { propertiesToJson } from "../json-table";
import type { Message } from "../message";
import type { Policy } from "../policy";
import { removeBindings } from "../routing/bindings";
import type { Binding } from "../routing/exchange";
import { MessageStats } from "../stats";
import type { Vhost } from "../vhost";
import type { Consumer, ConsumerSpec } from "./consumer";
import { resolveSettings, type Settings } from "./settings";

/** One queue's copy of a message. */
export interface Entry {
  readonly message: Message;
  /** Its place in the queue; in a stream, its offset. */
  readonly sequence: number;
  readonly expiresAtMs: number;
  /** How often it has come back unacknowledged. */
  returns: number;
  /** How often a consumer of a quorum queue rejected it or went away. A dead letter takes this along. */
  failures: number;
}

/** An entry that was handed out. An administrator's has no channel, and one from `basic.get` no consumer. */
export interface Delivery {
  readonly tag: number;
  readonly queue: Queue;
  readonly entry: Entry;
  readonly channel: Channel | undefined;
  readonly consumer: Consumer | undefined;
  readonly atMs: number;
  /** The queue has taken it back, so the client's answer will change nothing. */
  revoked: boolean;
}

/** How a delivery ends. All but the first two put it back. */
export type Outcome = "ack" | "discard" | "nack" | "reject" | "recover" | "channel-closed" | "timeout";

export type CancelReason = "cancelled" | "channel-closed" | "queue-deleted" | "unreachable";

/** A message as an administrator sees it. */
export interface Fetched {
  id: number;
  exchange: string;
  routingKey: string;
  redelivered: boolean;
  remaining: number;
  properties: MessageProperties;
  body: Uint8Array;
}

export interface QueueIdentity {
  name: string;
  type: QueueType;
  durable: boolean;
  autoDelete: boolean;
  owner: Connection | undefined;
  serverNamed: boolean;
  /** With the `x-queue-type` that RabbitMQ adds. */
  arguments: FieldTable;
  declaredArguments: FieldTable;
}

/** What the three types share: a name, consumers, counts and an end. */
export abstract class Queue implements QueueIdentity {
  readonly kind = "queue";
  readonly name: string;
  readonly type: QueueType;
  readonly durable: boolean;
  readonly autoDelete: boolean;
  readonly owner: Connection | undefined;
  readonly serverNamed: boolean;
  readonly arguments: FieldTable;
  readonly declaredArguments: FieldTable;
  readonly inbound = new Set<Binding>();
  readonly stats: MessageStats;
  readonly group: Group;
  policy: Policy | undefined;
  settings: Settings;
  /** Set only on a queue with a single active consumer. */
  activeConsumer: Consumer | undefined;
  ready = 0;
  unacked = 0;
  readyBytes = 0;
  unackedBytes = 0;
  deleted = false;
  /** The last message that was routed here, which keeps out a second copy. */
  lastRouted = 0;

  protected readonly context: Context;
  protected readonly attached = new Set<Consumer>();
  private dispatchDue = false;
  private inTransit: Transit | undefined;
  private senders: WeakSet<Sender> | undefined;
  private lastSender: Sender | undefined;
  private wasWorking = true;
  /** The last `queue.placed`, as text. */
  private announced: string | undefined;

  constructor(
    readonly vhost: Vhost,
    identity: QueueIdentity,
    members: Node[],
  ) {
    this.context = vhost.context;
    this.name = identity.name;
    this.type = identity.type;
    this.stats = new MessageStats(vhost.broker.stats.ofQueueType(this.type));
    this.durable = identity.durable;
    this.autoDelete = identity.autoDelete;
    this.owner = identity.owner;
    this.serverNamed = identity.serverNamed;
    this.arguments = identity.arguments;
    this.declaredArguments = identity.declaredArguments;
    this.settings = resolveSettings(this.type, this.arguments);
    this.group = new Group(this, vhost.broker.network, members);
  }

  /** How many messages it has ever stored. */
  abstract get position(): number;

  /** False if the queue refuses it. `publisher` is absent for a dead letter that cannot be refused. */
  abstract enqueue(message: Message, publisher: object | undefined): boolean;
  /** Hands out the head, for `basic.get`. */
  abstract fetch(autoAck: boolean): Entry | undefined;
  abstract purge(): number;
  /** The next `count` ready entries, which stay. */
  abstract firstEntries(count: number): Entry[];
  /** Throws if this type of queue refuses such a consumer. */
  abstract checkConsumer(spec: ConsumerSpec, channel: Channel): void;
  protected abstract conclude(delivery: Delivery, outcome: Outcome): void;
  /** Delivers all that it can. */
  protected abstract dispatch(): void;
  /** Lets go of every stored message. */
  protected abstract dispose(): void;

  get transit(): Transit {
    return (this.inTransit ??= new Transit(this));
  }

  /** The messages that have not reached it yet. */
  get waiting(): Transit["waiting"] {
    return this.inTransit?.waiting ?? [];
  }

  get consumers(): Consumer[] {
    return [...this.attached];
  }

  /** Returned messages that it holds back, which are neither ready nor unacknowledged. */
  get delayed(): number {
    return 0;
  }

  /** As `queue.declare-ok` reports it. */
  get messageCount(): number {
    return this.ready;
  }

  /** As `queue.declare-ok` reports it. */
  get consumerCount(): number {
    return this.attached.size;
  }

  isActive(consumer: Consumer): boolean {
    return !this.activeConsumer || this.activeConsumer === consumer;
  }

  isRedelivery(entry: Entry): boolean {
    return entry.returns + entry.failures > 0;
  }

  /** The properties as this queue delivers them. */
  propertiesOf(entry: Entry): Uint8Array {
    return entry.message.properties.bytes;
  }

  /** A message from this link has been routed here. */
  publishedBy(_link: Link): void {}

  /** A client has declared it again, which may put off `x-expires`. */
  redeclared(): void {}

  /** What `fetch` gave has been announced, and the number that remain is about to be. */
  afterFetch(): void {}

  /** Throws if the conditions of a `queue.delete` do not hold. */
  checkDeletable(_ifUnused: boolean, _ifEmpty: boolean): void {}

  /** It has been declared, or works again. */
  start(): void {}

  /** Its node has stopped, or it has lost its majority. */
  stop(): void {}

  /** A new leader lacks the messages from this position on. */
  forgetFrom(_position: number): void {}

  /** Whether it takes back what the clients of a node hold. */
  hasGivenUpOn(node: Node): boolean {
    return this.group.working && this.group.contactWith(node) === "lost";
  }

  /** Whether a sender's message gets to it at once. */
  isOpenTo(sender: Sender): boolean {
    return this.group.serves(sender.node) && !this.inTransit?.holdsUp(sender);
  }

  /** Like `enqueue`, for a sender that it serves. */
  take(message: Message, sender: Sender | undefined): boolean {
    if (sender && sender !== this.lastSender && this.type !== "classic") (this.senders ??= new WeakSet()).add(sender);
    this.lastSender = sender;
    return this.enqueue(message, sender);
  }

  knows(sender: Sender): boolean {
    return this.senders?.has(sender) ?? false;
  }

  reviewPlacement(): void {
    const { group, vhost, name, context } = this;
    group.review();
    if (vhost.broker.nodes.length < 2 && !this.announced) return;
    const { placement } = group;
    const text = JSON.stringify(placement);
    if (text !== this.announced) context.emit?.({ type: "queue.placed", vhost: vhost.name, queue: name, placement });
    this.announced = text;
  }

  /** Acts on what `reviewPlacement` has found. */
  review(): void {
    if (this.deleted) return;
    const { working } = this.group;
    this.inTransit?.review();
    if (working && !this.wasWorking) this.start();
    if (!working && this.wasWorking) this.stop();
    this.wasWorking = working;
    for (const consumer of this.attached) this.wake(consumer);
  }

  setPolicy(policy: Policy | undefined): void {
    this.policy = policy;
    this.settings = resolveSettings(this.type, this.arguments, policy?.definition);
  }

  addConsumer(consumer: Consumer): void {
    this.attached.add(consumer);
    this.context.emit?.(consumerAdded(consumer));
    this.scheduleDispatch();
  }

  removeConsumer(consumer: Consumer, reason: CancelReason): void {
    this.attached.delete(consumer);
    this.context.emit?.({
      type: "consumer.removed",
      vhost: this.vhost.name,
      queue: this.name,
      consumer: consumer.id,
      reason,
    });
  }

  /** The consumer may have room again. */
  wake(_consumer: Consumer): void {
    this.scheduleDispatch();
  }

  settle(delivery: Delivery, outcome: Outcome): void {
    const { entry, consumer } = delivery;
    if (delivery.revoked) return consumer?.timedOut.delete(delivery) ? this.wake(consumer) : undefined;
    if (consumer) consumer.unacked--;
    if (this.deleted) return this.context.memory.release(entry.message);
    invariant(this.unacked > 0, "a delivery is settled once");
    this.unacked--;
    this.unackedBytes -= entry.message.body.length;
    if (outcome === "ack") this.stats.count("ack");
    this.conclude(delivery, outcome);
    if (consumer) this.wake(consumer);
    else this.scheduleDispatch();
  }

  /** Takes back a delivery that its client still holds. */
  revoke(delivery: Delivery, outcome: Outcome = "channel-closed"): void {
    this.settle(delivery, outcome);
    delivery.revoked = true;
  }

  peek(limit: number): Fetched[] {
    return this.firstEntries(limit).map((entry, index) => this.describeEntry(entry, this.ready - index - 1));
  }

  describeEntry(entry: Entry, remaining: number): Fetched {
    const { id, exchange, routingKey, body } = entry.message;
    const properties = propertiesToJson(decodeProperties(this.propertiesOf(entry)));
    return { id, exchange, routingKey, redelivered: this.isRedelivery(entry), remaining, properties, body };
  }

  /** The fields that every event about a copy has. */
  copyOf(message: Message): InQueue & Depth & { message: number } {
    return { vhost: this.vhost.name, queue: this.name, ready: this.ready, unacked: this.unacked, message: message.id };
  }

  remove(reason: RemovalReason): void {
    const { context, vhost } = this;
    this.deleted = true;
    for (const consumer of this.attached) consumer.channel.cancel(consumer, "queue-deleted");
    removeBindings(this.inbound);
    this.group.dispose();
    const lost = this.ready + this.unacked + this.delayed;
    this.dispose();
    this.inTransit?.review();
    vhost.queues.delete(this.name);
    this.owner?.exclusiveQueues.delete(this);
    context.emit?.({ type: "queue.deleted", vhost: vhost.name, queue: this.name, reason, lost, ...context.actor });
  }

  /** Waits for the end of the method, so that a batch of returned messages is back before any goes out again. */
  protected scheduleDispatch(): void {
    if (this.dispatchDue) return;
    this.dispatchDue = true;
    this.context.defer(this.runDispatch);
  }

  private readonly runDispatch = (): void => {
    this.dispatchDue = false;
    if (!this.deleted && (this.group.working || !this.vhost.broker.running)) this.dispatch();
  };
}
