import type { DeathReason } from "../../events/broker-events";
import type { Link } from "../connection/link";
import { deadLetter } from "../dead-letter";
import { Deadline } from "../deadline";
import type { Message } from "../message";
import type { Policy } from "../policy";
import type { Backlog } from "./backlog";
import type { Consumer } from "./consumer";
import { FlowControl, SLACK_MESSAGES } from "./flow-control";
import { type CancelReason, type Delivery, type Entry, type Outcome, Queue } from "./queue";
import { Rotation } from "./rotation";

export type ReturnReason = Exclude<Outcome, "ack" | "discard">;

/** A queue that gives each message to one consumer and then forgets it: a classic or a quorum queue. */
export abstract class WorkQueue extends Queue {
  protected abstract readonly backlog: Backlog;
  protected readonly rotation = new Rotation();
  protected readonly singleActive = this.arguments.get("x-single-active-consumer")?.value === true;
  protected nextSequence = 0;
  // Only the head can expire, so one timer serves all the messages.
  private readonly headExpiry = new Deadline(this.context, () => this.dropExpired());
  private readonly idleExpiry = new Deadline(this.context, () => this.remove("expired"));
  private flow: FlowControl | undefined;

  /** Takes back a delivery that was not acknowledged. */
  protected abstract takeBack(delivery: Delivery, reason: ReturnReason): void;

  get position(): number {
    return this.nextSequence;
  }

  fetch(autoAck: boolean): Entry | undefined {
    const entry = this.ready > 0 ? this.handOut(autoAck) : undefined;
    this.touch();
    return entry;
  }

  purge(): number {
    const count = this.ready;
    while (this.ready > 0) this.context.memory.release(this.takeHead().message);
    this.scheduleDispatch();
    return count;
  }

  firstEntries(count: number): Entry[] {
    return this.backlog.first(count);
  }

  override publishedBy(link: Link): void {
    if (this.ready > SLACK_MESSAGES) (this.flow ??= new FlowControl(this)).added(link);
  }

  override setPolicy(policy: Policy | undefined): void {
    super.setPolicy(policy);
    this.touch();
    this.dropOverflow();
    this.dropExpired();
  }

  override addConsumer(consumer: Consumer): void {
    super.addConsumer(consumer);
    this.rotation.add(consumer);
    this.touch();
  }

  override removeConsumer(consumer: Consumer, reason: CancelReason): void {
    super.removeConsumer(consumer, reason);
    this.rotation.remove(consumer);
    if (this.activeConsumer === consumer) this.activeConsumer = undefined;
    if (this.deleted) return;
    if (this.autoDelete && this.attached.size === 0 && this.group.leader.up) return this.remove("auto-delete");
    this.touch();
    this.scheduleDispatch();
  }

  override wake(consumer: Consumer): void {
    if (consumer.hasRoom) this.rotation.stepIn(consumer);
    super.wake(consumer);
  }

  override stop(): void {
    this.cancelTimers();
  }

  override start(): void {
    this.touch();
    this.dropExpired();
  }

  override forgetFrom(position: number): void {
    this.keepOnly(({ sequence }) => sequence < position, "unreachable");
  }

  /** Drops the ready messages that did not survive a failure. */
  protected keepOnly(survives: (entry: Entry) => boolean, reason: "restart" | "unreachable"): void {
    const entries = Array.from({ length: this.ready }, () => this.backlog.take()!);
    for (const entry of entries) {
      const { message } = entry;
      if (survives(entry)) {
        this.backlog.add(entry);
        continue;
      }
      this.ready--;
      this.readyBytes -= message.body.length;
      this.context.memory.release(message);
      this.context.emitMessage?.({ type: "message.discarded", ...this.copyOf(message), reason, deadLettered: false });
    }
  }

  /** Notes a use. `x-expires` runs from the last one, while there is no consumer. */
  protected touch(): void {
    this.idleExpiry.set(this.consumerCount > 0 || !this.group.working ? Infinity : this.idleUntilMs());
  }

  protected idleUntilMs(): number {
    return this.context.nowMs + this.settings.expiresMs;
  }

  protected dispose(): void {
    this.cancelTimers();
    this.purge();
  }

  protected cancelTimers(): void {
    this.headExpiry.cancel();
    this.idleExpiry.cancel();
  }

  protected conclude(delivery: Delivery, outcome: Outcome): void {
    const { message } = delivery.entry;
    if (outcome === "ack") {
      this.context.memory.release(message);
      this.context.emitMessage?.({ type: "message.acked", ...this.copyOf(message), ...delivery.channel?.actor });
    } else if (outcome === "discard") {
      this.discard(delivery.entry, "rejected");
    } else {
      delivery.entry.returns++;
      this.takeBack(delivery, outcome);
    }
  }

  protected store(message: Message, ttlMs: number, failures = 0): void {
    const expiresAtMs = this.context.nowMs + ttlMs;
    this.backlog.add({ message, sequence: this.nextSequence++, expiresAtMs, returns: 0, failures });
    this.context.memory.hold(message);
    this.countReady(message);
    this.stats.count("publish");
    this.context.emitMessage?.({ type: "message.enqueued", ...this.copyOf(message) });
  }

  protected ttlOf({ properties }: Message): number {
    return Math.min(this.settings.messageTtlMs, properties.ttlMs ?? Infinity);
  }

  protected countReturned({ entry, channel }: Pick<Delivery, "entry" | "channel">, reason: ReturnReason): void {
    this.countReady(entry.message);
    this.context.emitMessage?.({ type: "message.requeued", ...this.copyOf(entry.message), ...channel?.actor, reason });
  }

  /** Returns the consumer that got the head, if one had room. */
  protected deliverHead(): Consumer | undefined {
    const consumer = this.singleActive ? this.activeConsumer : this.rotation.next();
    if (!consumer?.hasRoom) return undefined;
    consumer.channel.deliver(consumer, this.handOut(consumer.autoAck));
    this.flow?.review();
    return consumer;
  }

  protected dropExpired(): void {
    let head = this.backlog.head();
    for (; head && head.expiresAtMs <= this.context.nowMs; head = this.backlog.head()) {
      this.discard(this.takeHead(), "expired");
    }
    if (head) this.headExpiry.set(head.expiresAtMs);
  }

  /** Returns whether it dropped any. */
  protected dropOverflow(): boolean {
    const { overflow, maxLength, maxBytes } = this.settings;
    const before = this.ready;
    while ((this.ready > maxLength || this.readyBytes > maxBytes) && overflow === "drop-head") {
      this.discard(this.takeHead(), "maxlen");
    }
    return this.ready < before;
  }

  /** The entry has left the counts already. */
  protected discard(entry: Entry, reason: DeathReason): void {
    this.context.memory.release(entry.message);
    deadLetter(this, entry, reason);
  }

  protected refuse(message: Message): false {
    const { context } = this;
    context.emitMessage?.({
      type: "message.discarded",
      ...this.copyOf(message),
      ...context.actor,
      reason: "overflow",
      deadLettered: false,
    });
    return false;
  }

  protected takeHead(): Entry {
    const entry = this.backlog.take()!;
    this.ready--;
    this.readyBytes -= entry.message.body.length;
    return entry;
  }

  protected countReady({ body }: Message): void {
    this.ready++;
    this.readyBytes += body.length;
  }

  private handOut(autoAck: boolean): Entry {
    const entry = this.takeHead();
    if (autoAck) {
      this.context.memory.release(entry.message);
    } else {
      this.unacked++;
      this.unackedBytes += entry.message.body.length;
    }
    return entry;
  }
}
