import type { AmqpError } from "../../amqp/amqp-error";
import type { Timer } from "../../time/clock";
import { Fifo } from "../fifo";
import type { Publication } from "../publication";
import type { Channel } from "./channel";
import { Failure } from "./frame-errors";

/** The answers to a channel's publications. One may come long after those that follow it. */
export class Confirms {
  private lastTag = 0;
  private readonly open = new Set<number>();
  /** No tag below this one is open. */
  private floor = 1;
  /** The acks of one round go out as one. If they wait for RabbitMQ's disk, nacks and returns overtake them. */
  private readonly acks = { count: 0, lastTag: 0, waitForDisk: false };
  /** Stored, and on their way to the other members and back. */
  private readonly replicating = new Fifo<{ tag: number; publication: Publication; dueMs: number }>();
  private timer: Timer | undefined;

  constructor(private readonly channel: Channel) {}

  get unconfirmed(): number {
    return this.open.size;
  }

  add(publication: Publication): void {
    const tag = ++this.lastTag;
    if (publication.awaited > 0) {
      this.open.add(tag);
      publication.onSettled = (error) => this.settle(tag, publication, error);
    } else {
      this.settle(tag, publication);
    }
  }

  /** For what RabbitMQ sends without waiting for its disk. */
  flushUnlessOnDisk(): void {
    if (!this.acks.waitForDisk) this.flush();
  }

  readonly flush = (): void => {
    const { acks } = this;
    if (acks.count === 0) return;
    this.send("basic.ack", acks.lastTag, acks.count > 1);
    acks.count = 0;
    acks.waitForDisk = false;
  };

  close(): void {
    this.flush();
    this.timer?.cancel();
  }

  private settle(tag: number, publication: Publication, error?: AmqpError): void {
    const { channel } = this;
    const { context } = channel;
    if (channel.closed) return;
    if (error) return context.defer(() => channel.connection.link.fail(new Failure(error, "basic.publish")));
    const { replicationMs } = context.limits;
    if (!publication.remote || !publication.accepted || replicationMs === 0) return this.answer(tag, publication);
    this.open.add(tag);
    this.replicating.push({ tag, publication, dueMs: context.nowMs + replicationMs });
    this.timer ??= context.setTimer(replicationMs, this.answerReplicated);
  }

  private readonly answerReplicated = (): void => {
    const { replicating } = this;
    const { context } = this.channel;
    let next = replicating.at(0);
    for (; next && next.dueMs <= context.nowMs; next = replicating.at(0)) {
      this.answer(next.tag, replicating.shift()!.publication);
    }
    this.timer = next && context.setTimer(next.dueMs - context.nowMs, this.answerReplicated);
  };

  private answer(tag: number, { message, routed, accepted }: Publication): void {
    const { acks, channel } = this;
    const overtakes = this.open.size > 0 && this.overtakesOthers(tag);
    if (!accepted) {
      this.flushUnlessOnDisk();
      this.send("basic.nack", tag, acks.count === 0 && !overtakes);
    } else if (overtakes) {
      this.send("basic.ack", tag, false);
    } else {
      if (acks.count++ === 0) channel.context.beforeOutput(this.flush);
      acks.lastTag = tag;
      acks.waitForDisk ||= routed && message.properties.persistent;
    }
    if (accepted) channel.stats.count("confirm");
    channel.context.emitMessage?.({ type: "message.confirmed", ...channel.actor, message: message.id, accepted });
  }

  /** Closes the tag. If an earlier one is still open, its answer must not say `multiple`. */
  private overtakesOthers(tag: number): boolean {
    this.open.delete(tag);
    while (this.floor < tag && !this.open.has(this.floor)) this.floor++;
    return this.floor < tag;
  }

  private send(name: "basic.ack" | "basic.nack", deliveryTag: number, multiple: boolean): void {
    const { connection, number } = this.channel;
    const method =
      name === "basic.ack" ? { name, deliveryTag, multiple } : { name, deliveryTag, multiple, requeue: true };
    connection.outbox.send(number, method);
  }
}
