import { AmqpError } from "../../amqp/amqp-error";
import { type Field, longField } from "../../amqp/field-table";
import type { DeathReason } from "../../events/broker-events";
import type { Node } from "../cluster/node";
import type { Channel } from "../connection/channel";
import { HeldDeadLetters } from "../dead-letter";
import { Deadline } from "../deadline";
import { describe, notImplemented } from "../errors";
import type { Message } from "../message";
import { QuorumBacklog, type QuorumOrder, StrictQuorumBacklog } from "./backlog";
import type { Consumer, ConsumerSpec } from "./consumer";
import { DelayedRetries, retryDelayMs } from "./delayed-retries";
import { OverflowNotice } from "./overflow-notice";
import type { CancelReason, Delivery, Entry, Outcome } from "./queue";
import { type ReturnReason, WorkQueue } from "./work-queue";

const ACCEPT_AGAIN_AT = 0.8;
/** It looks at `x-expires` only this often. */
const TICK_MS = 5000;

export class QuorumQueue extends WorkQueue {
  protected backlog = this.newBacklog();
  private readonly retries = new DelayedRetries(this.context, ({ entry, reason }) => {
    this.backlog.restore(entry);
    this.countReturned({ entry, channel: undefined }, reason);
    this.scheduleDispatch();
  });
  private readonly patience = new Deadline(this.context, () => this.vhost.broker.reviewSoon());
  private readonly heldDeadLetters = new HeldDeadLetters(this, () => this.scheduleDispatch());
  private readonly notice = new OverflowNotice(this.context);
  private readonly createdAtMs = this.context.nowMs;
  /** The active consumer gets no more, so that one of higher priority can take over. */
  private yielding = false;
  /** Cancelled consumers that still hold messages, and each `basic.get` that does. */
  private readonly lingering = new Set<Consumer>();
  private openGets = 0;

  /** RabbitMQ counts whoever holds a message as a consumer, but not those that wait to become the active one. */
  override get consumerCount(): number {
    return Math.min(this.attached.size, this.singleActive ? 1 : Infinity) + this.lingering.size + this.openGets;
  }

  override get delayed(): number {
    return this.retries.count;
  }

  override hasGivenUpOn(node: Node): boolean {
    if (!super.hasGivenUpOn(node)) return false;
    const { disconnectedTimeoutMs: usualMs } = this.vhost.broker.release;
    // A node that stops in good order closes its channels first.
    if (usualMs === 0 || (!node.up && node.state !== "killed")) return true;
    const dueMs = this.group.lostSince(node) + (this.settings.disconnectedTimeoutMs ?? usualMs);
    if (dueMs > this.context.nowMs) this.patience.advance(dueMs);
    return dueMs <= this.context.nowMs;
  }

  enqueue(message: Message, publisher: object | undefined): boolean {
    if (publisher && this.settings.overflow === "reject-publish" && this.notice.stops(publisher))
      return this.refuse(message);
    // A TTL of zero gives a waiting consumer its chance.
    this.store(message, this.ttlOf(message) || 1, message.history?.failures);
    this.dispatch();
    return true;
  }

  override fetch(autoAck: boolean): Entry | undefined {
    if (this.singleActive) {
      throw new AmqpError(
        "RESOURCE_LOCKED",
        `cannot obtain access to locked ${describe(this)}. basic.get operations are not supported by <<"quorum">> queues with single active consumer`,
      );
    }
    this.dropExpired();
    this.scheduleDispatch();
    if (this.ready > 0 && !autoAck) this.openGets++;
    return super.fetch(autoAck);
  }

  checkConsumer(_: ConsumerSpec, channel: Channel): void {
    if (channel.globalPrefetch > 0) throw notImplemented(`${describe(this)} does not support global qos`);
  }

  override checkDeletable(ifUnused: boolean, ifEmpty: boolean): void {
    if (!ifUnused && !ifEmpty) return;
    const flag = ifUnused ? "if-unused" : "if-empty";
    throw notImplemented(
      `cannot delete ${describe(this)}. queue.delete operations with ${flag} flag set are not supported by quorum queues`,
    );
  }

  override propertiesOf({ message: { properties }, returns, failures }: Entry): Uint8Array {
    if (returns + failures === 0) return properties.bytes;
    const counts = this.vhost.broker.release.countsOnlyFailures
      ? { "x-acquired-count": returns || failures, "x-delivery-count": failures }
      : { "x-delivery-count": returns || failures };
    const headers = Object.entries(counts).filter(([, count]) => count > 0);
    return properties.bytesWith(...headers.map(([name, count]): [string, Field] => [name, longField(count)]));
  }

  override removeConsumer(consumer: Consumer, reason: CancelReason): void {
    if (consumer.unacked > 0) this.lingering.add(consumer);
    super.removeConsumer(consumer, reason);
  }

  override purge(): number {
    const count = super.purge() + this.retries.clear();
    if (this.vhost.broker.release.purgesDeadLetters) this.heldDeadLetters.clear();
    this.backlog = this.newBacklog();
    return count;
  }

  override start(): void {
    super.start();
    this.heldDeadLetters.retry();
    this.retries.resume();
  }

  /** The queue that its dead letters wait for may be back. */
  override review(): void {
    super.review();
    if (!this.deleted && this.group.working) this.heldDeadLetters.retry();
  }

  protected override cancelTimers(): void {
    super.cancelTimers();
    this.heldDeadLetters.suspend();
    this.retries.suspend();
    this.patience.cancel();
  }

  protected override dispose(): void {
    super.dispose();
    this.heldDeadLetters.clear();
  }

  protected override conclude(delivery: Delivery, outcome: Outcome): void {
    const { consumer, entry } = delivery;
    if (!consumer) this.openGets--;
    else if (consumer.unacked === 0) this.lingering.delete(consumer);
    if (this.consumerCount === 0) this.touch();
    if (this.isFailure(outcome)) entry.failures++;
    super.conclude(delivery, outcome);
  }

  protected override discard(entry: Entry, reason: DeathReason): void {
    if (this.settings.atLeastOnce && this.settings.deadLetterExchange !== undefined)
      this.heldDeadLetters.add(entry, reason);
    else super.discard(entry, reason);
  }

  protected takeBack(delivery: Delivery, reason: ReturnReason): void {
    const { entry } = delivery;
    const { deliveryLimit } = this.settings;
    const { countsOnlyFailures } = this.vhost.broker.release;
    const failed = this.isFailure(reason);
    if ((countsOnlyFailures ? entry.failures : entry.returns) > deliveryLimit)
      return this.discard(entry, "delivery_limit");
    // With no limit to end a loop of rejections, the message goes to the back so that others get through.
    const goesToBack = deliveryLimit === Infinity && !failed && reason !== "timeout";
    const delayMs = countsOnlyFailures && !goesToBack ? retryDelayMs(this.settings, entry, failed) : undefined;
    if (delayMs !== undefined) return this.delay(delivery, reason, this.context.nowMs + delayMs);
    if (goesToBack) this.backlog.addAsNormal({ ...entry, sequence: this.nextSequence++ });
    else this.backlog.restore(entry);
    this.countReturned(delivery, reason);
  }

  protected dispatch(): void {
    const mayDeliver = !this.singleActive || this.chooseActive();
    this.dropExpired();
    while (mayDeliver && this.ready > 0) {
      const consumer = this.deliverHead();
      if (!consumer) break;
      if (!consumer.hasRoom) this.rotation.stepOut(consumer);
      this.dropExpired();
    }
    if (this.dropOverflow()) this.dropExpired();
    this.notice.update(this.exceeds(1), !this.exceeds(ACCEPT_AGAIN_AT));
  }

  protected override idleUntilMs(): number {
    return this.createdAtMs + Math.ceil((super.idleUntilMs() - this.createdAtMs) / TICK_MS) * TICK_MS;
  }

  private newBacklog(): QuorumOrder {
    return this.vhost.broker.release.strictPriorities ? new StrictQuorumBacklog() : new QuorumBacklog();
  }

  private isFailure(outcome: Outcome): boolean {
    if (outcome === "reject") return this.vhost.broker.release.countsOnlyFailures;
    return outcome === "discard" || outcome === "channel-closed";
  }

  private delay({ entry, channel }: Delivery, reason: ReturnReason, dueMs: number): void {
    this.retries.add({ entry, reason, dueMs });
    this.context.emitMessage?.({
      type: "message.delayed",
      ...this.copyOf(entry.message),
      ...channel?.actor,
      dueAt: dueMs,
    });
  }

  /** A consumer of higher priority takes over once the active one has settled all it holds. False until then. */
  private chooseActive(): boolean {
    if (this.activeConsumer && this.isAway(this.activeConsumer)) this.activeConsumer = undefined;
    const active = this.activeConsumer;
    let best: Consumer | undefined;
    for (const consumer of this.attached) {
      if (this.isAway(consumer)) continue;
      // Among equals, RabbitMQ prefers the larger prefetch.
      if (!best || (consumer.priority - best.priority || consumer.capacity - best.capacity) > 0) best = consumer;
    }
    if (active && best!.priority > active.priority) this.yielding = true;
    if (active && !this.yielding) return true;
    if (active?.unacked) return false;
    this.yielding = false;
    this.activeConsumer = best;
    return true;
  }

  private isAway({ channel, timedOut, unacked }: Consumer): boolean {
    return (timedOut.size > 0 && unacked === 0) || this.hasGivenUpOn(channel.node);
  }

  private exceeds(shareOfLimit: number): boolean {
    const { maxLength, maxBytes } = this.settings;
    const held = this.heldDeadLetters;
    return this.ready + held.count > maxLength * shareOfLimit || this.readyBytes + held.bytes > maxBytes * shareOfLimit;
  }
}
