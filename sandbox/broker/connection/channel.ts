import type { Method } from "../../amqp/methods";
import type { OnChannel } from "../../events/broker-events";
import type { Client } from "../access";
import type { Node } from "../cluster/node";
import type { Context } from "../context";
import { messageDelivered } from "../descriptions";
import type { ReplyConsumer } from "../direct-replies";
import type { Message } from "../message";
import type { Consumer } from "../queues/consumer";
import type { CancelReason, Delivery, Entry, Outcome, Queue } from "../queues/queue";
import { MessageStats } from "../stats";
import type { User } from "../users";
import { AckTimeouts } from "./ack-timeouts";
import type { Connection } from "./connection";
import { byConsumer, Deliveries, inReturnOrder } from "./deliveries";
import type { Failure } from "./frame-errors";
import { Mailbox } from "./mailbox";
import { Publisher } from "./publisher";
import type { Transaction } from "./transaction";

/** A channel's state, and its deliveries from first to last. `channel-methods.ts` has what clients ask of it. */
export class Channel implements Client {
  readonly context: Context;
  readonly user: User;
  readonly actor: OnChannel;
  readonly stats: MessageStats;
  readonly consumers = new Map<string, Consumer>();
  readonly deliveries = new Deliveries();
  readonly node: Node;
  readonly publisher: Publisher;
  readonly mailbox = new Mailbox(this);
  closed = false;
  mode: "plain" | "confirm" | "transaction" = "plain";
  transaction: Transaction | undefined;
  replyConsumer: ReplyConsumer | undefined;
  /** What an empty queue name stands for. */
  lastDeclaredQueue = "";
  /** For each consumer that starts from now on. */
  prefetch = 0;
  /** For all its consumers together. */
  globalPrefetch = 0;
  private globalUse = 0;
  private nextTag = 1;
  private readonly timeouts = new AckTimeouts(this);

  constructor(
    readonly connection: Connection,
    readonly number: number,
  ) {
    this.context = connection.context;
    this.user = connection.user;
    this.node = connection.node;
    this.publisher = new Publisher(this);
    this.actor = { connection: connection.id, channel: number };
    this.stats = new MessageStats(connection.vhost.stats);
  }

  get unacked(): number {
    return this.deliveries.size;
  }

  get uncommitted(): number {
    return this.transaction?.size ?? 0;
  }

  get atGlobalLimit(): boolean {
    return this.globalPrefetch > 0 && this.globalUse >= this.globalPrefetch;
  }

  send(method: Method): void {
    this.publisher.confirms.flush();
    this.connection.outbox.send(this.number, method);
  }

  /** Setting the limit for each consumer lifts the shared one. */
  setPrefetch(count: number, global: boolean): void {
    if (this.globalPrefetch === 0) this.globalUse = this.unacked;
    this.globalPrefetch = global ? count : 0;
    if (!global) this.prefetch = count;
    this.context.emit?.({ type: "channel.prefetch", ...this.actor, count, global });
    this.wakeConsumers();
  }

  wakeConsumers(): void {
    for (const consumer of this.consumers.values()) consumer.queue.wake(consumer);
  }

  deliver(consumer: Consumer, entry: Entry): void {
    const { queue, autoAck } = consumer;
    if (!autoAck) consumer.unacked++;
    if (queue.group.serves(this.node)) return this.transmit(consumer, entry, false);
    const delivery = { tag: 0, queue, entry, channel: this, consumer, atMs: this.context.nowMs, revoked: false };
    this.context.emitMessage?.(messageDelivered(delivery, autoAck));
    queue.transit.deliver(this.node, delivery);
  }

  /** Sends on a delivery that has reached this node. One that was `delayed` on its way has had its event. */
  transmit(consumer: Consumer, entry: Entry, delayed: boolean): void {
    const { queue, autoAck, tag: consumerTag } = consumer;
    const { exchange, routingKey, body } = entry.message;
    const counter = autoAck ? "deliverNoAck" : "deliver";
    this.stats.count(counter);
    queue.stats.count(counter);
    if (!autoAck && queue.type === "classic") this.globalUse++;
    const deliveryTag = this.record(queue, entry, consumer, autoAck, delayed);
    const redelivered = queue.isRedelivery(entry);
    const method: Method = { name: "basic.deliver", consumerTag, deliveryTag, redelivered, exchange, routingKey };
    this.connection.outbox.sendContent(this.number, method, queue.propertiesOf(entry), body);
  }

  get(queue: Queue, autoAck: boolean): void {
    const entry = queue.vhost.fetch(queue, autoAck, this.stats);
    if (!entry) return this.send({ name: "basic.get-empty", clusterId: "" });
    const { exchange, routingKey, body } = entry.message;
    const deliveryTag = this.record(queue, entry, undefined, autoAck);
    queue.afterFetch();
    const redelivered = queue.isRedelivery(entry);
    const method: Method = {
      name: "basic.get-ok",
      deliveryTag,
      redelivered,
      exchange,
      routingKey,
      messageCount: queue.ready,
    };
    this.publisher.confirms.flush();
    this.connection.outbox.sendContent(this.number, method, queue.propertiesOf(entry), body);
  }

  /** A reply has no queue to wait in, so it is lost if the requester has stopped reading. */
  deliverReply({ id, exchange, routingKey, properties, body }: Message): void {
    const { outbox } = this.connection;
    if (outbox.unreadBytes > this.context.limits.unreadBytes) return;
    const fields = {
      consumerTag: this.replyConsumer!.tag,
      deliveryTag: this.nextTag++,
      redelivered: false,
      exchange,
      routingKey,
    };
    outbox.sendContent(this.number, { name: "basic.deliver", ...fields }, properties.bytes, body);
    this.stats.count("deliverNoAck");
    this.context.emitMessage?.({ type: "message.replied", ...this.actor, message: id });
  }

  /** The deliveries have been taken from `deliveries` already. */
  settle(deliveries: Delivery[], outcome: Outcome): void {
    if (outcome === "ack" || outcome === "channel-closed") return this.settleTogether(deliveries, outcome);
    for (const group of byConsumer(deliveries)) {
      this.settleTogether(group, outcome);
      this.context.runDeferred();
    }
  }

  cancel(consumer: Consumer, reason: CancelReason): void {
    this.consumers.delete(consumer.tag);
    if (reason === "queue-deleted" || reason === "unreachable") this.notifyCancel(consumer);
    consumer.queue.removeConsumer(consumer, reason);
  }

  /** False for a client that would not understand. */
  notifyCancel({ tag }: Consumer): boolean {
    const understands = this.connection.link.handshake.supports("consumer_cancel_notify");
    if (understands) this.send({ name: "basic.cancel", consumerTag: tag, noWait: true });
    return understands;
  }

  /** A classic queue that is lost to this node cancels its consumers. Any queue takes back what they hold. */
  review(): void {
    const { node } = this;
    if (node.broker.network.calm) return;
    for (const consumer of this.consumers.values()) {
      if (consumer.queue.type === "classic" && consumer.queue.hasGivenUpOn(node)) this.cancel(consumer, "unreachable");
    }
    const lost = [...this.deliveries.values()].filter(({ queue }) => queue.hasGivenUpOn(node));
    for (const delivery of inReturnOrder(lost)) delivery.queue.revoke(delivery);
  }

  cancelReplies(): void {
    if (this.replyConsumer) this.connection.vhost.directReplies.close(this.replyConsumer);
    this.replyConsumer = undefined;
  }

  fail(failure: Failure): void {
    this.release(failure);
    this.send({ name: "channel.close", ...failure.closing });
  }

  /** Ends its consumers and puts back all that it held. */
  release(failure?: Failure): void {
    this.closed = true;
    this.publisher.confirms.close();
    this.mailbox.close();
    this.timeouts.stop();
    this.cancelReplies();
    this.transaction?.rollBack();
    for (const consumer of this.consumers.values()) this.cancel(consumer, "channel-closed");
    this.settle(inReturnOrder(this.deliveries.takeAll()), "channel-closed");
    this.connection.channels.delete(this.number);
    this.context.emit?.({ type: "channel.closed", ...this.actor, error: failure?.toEvent() });
  }

  private settleTogether(deliveries: Delivery[], outcome: Outcome): void {
    if (this.globalPrefetch > 0) this.freeGlobalRoom(deliveries);
    for (const delivery of deliveries) {
      if (outcome === "ack") this.stats.count("ack");
      const { queue } = delivery;
      // A stream's reader uses the replica on its own node.
      if (queue.group.serves(this.node) || queue.deleted || queue.type === "stream") queue.settle(delivery, outcome);
      else if (!delivery.revoked) queue.transit.settle(this.node, delivery, outcome);
    }
  }

  private freeGlobalRoom(deliveries: Delivery[]): void {
    const wasAtLimit = this.atGlobalLimit;
    for (const { consumer } of deliveries) {
      if (!consumer) continue;
      if (this.globalUse > 0) this.globalUse--;
      // Consumers are woken in this order, so going to the back shares the limit fairly between queues.
      if (this.consumers.get(consumer.tag) !== consumer) continue;
      this.consumers.delete(consumer.tag);
      this.consumers.set(consumer.tag, consumer);
    }
    if (wasAtLimit) this.wakeConsumers();
  }

  /** Returns the delivery's tag. */
  private record(
    queue: Queue,
    entry: Entry,
    consumer: Consumer | undefined,
    autoAck: boolean,
    delayed = false,
  ): number {
    const { context } = this;
    const delivery = {
      tag: this.nextTag++,
      queue,
      entry,
      channel: this,
      consumer,
      atMs: context.nowMs,
      revoked: false,
    };
    if (!autoAck) {
      this.deliveries.add(delivery);
      this.timeouts.watch(delivery);
    }
    if (queue.isRedelivery(entry)) {
      this.stats.count("redeliver");
      queue.stats.count("redeliver");
    }
    if (!delayed) context.emitMessage?.(messageDelivered(delivery, autoAck));
    return delivery.tag;
  }
}
