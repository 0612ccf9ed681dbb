import { AmqpError } from "../../amqp/amqp-error";
import { type FieldTable, integerOf } from "../../amqp/field-table";
import type { Node } from "../cluster/node";
import { deadLetter } from "../dead-letter";
import { describe, preconditionFailed } from "../errors";
import type { Message } from "../message";
import { ClassicBacklog } from "./backlog";
import type { Consumer, ConsumerSpec } from "./consumer";
import type { Delivery } from "./queue";
import { type ReturnReason, WorkQueue } from "./work-queue";

/** RabbitMQ takes a maximum of zero as one. */
function maxPriority(args: FieldTable): number {
  const requested = integerOf(args.get("x-max-priority"));
  return requested === undefined ? 0 : Math.max(1, requested);
}

export class ClassicQueue extends WorkQueue {
  protected readonly backlog = new ClassicBacklog(maxPriority(this.arguments));
  private hasReturns = false;
  private homeWasUp = true;

  enqueue(message: Message): boolean {
    const { overflow, maxLength, maxBytes } = this.settings;
    if (overflow !== "drop-head" && (this.ready >= maxLength || this.readyBytes + message.body.length > maxBytes)) {
      if (overflow === "reject-publish") return this.refuse(message);
      deadLetter(this, { message, failures: 0 }, "maxlen");
      return false;
    }
    this.store(message, this.ttlOf(message));
    // A waiting consumer gets it before any limit or TTL applies, even one of zero.
    if (this.ready === 1 && this.deliverHead()) return true;
    if (this.dropOverflow() || this.ready === 1) this.dropExpired();
    return true;
  }

  override afterFetch(): void {
    this.dropExpired();
  }

  checkConsumer({ exclusive }: ConsumerSpec): void {
    const [first] = this.attached;
    if (this.singleActive ? exclusive : first && (exclusive || first.exclusive)) {
      throw new AmqpError("ACCESS_REFUSED", `${describe(this)} in exclusive use`);
    }
  }

  override checkDeletable(ifUnused: boolean, ifEmpty: boolean): void {
    if (ifEmpty && this.ready > 0) throw preconditionFailed(`${describe(this)} not empty`);
    if (ifUnused && this.attached.size > 0) throw preconditionFailed(`${describe(this)} in use`);
  }

  override addConsumer(consumer: Consumer): void {
    super.addConsumer(consumer);
    if (this.singleActive) this.activeConsumer ??= consumer;
  }

  override redeclared(): void {
    this.touch();
  }

  override hasGivenUpOn(node: Node): boolean {
    return this.group.isLostTo(node);
  }

  /** Only persistent messages are on disk. Other nodes list a queue that is not durable until its home is back. */
  override review(): void {
    if (this.deleted) return;
    const { up } = this.group.leader;
    const [died, returned] = [this.homeWasUp && !up, up && !this.homeWasUp];
    this.homeWasUp = up;
    if (!this.durable && (returned || !this.vhost.broker.running)) return this.remove("restart");
    super.review();
    if (!died) return;
    this.keepOnly(({ message }) => message.properties.persistent, "restart");
    // After a crash it cannot tell which it has delivered.
    if (this.group.leader.state === "killed") for (const entry of this.backlog.first(this.ready)) entry.returns ||= 1;
  }

  protected takeBack(delivery: Delivery, reason: ReturnReason): void {
    this.backlog.restore(delivery.entry);
    this.countReturned(delivery, reason);
    this.hasReturns = true;
  }

  protected dispatch(): void {
    if (this.singleActive) this.activeConsumer ??= this.rotation.front;
    if (this.hasReturns) {
      this.hasReturns = false;
      this.dropOverflow();
      this.dropExpired();
    }
    while (this.ready > 0 && this.deliverHead()) this.dropExpired();
  }
}
