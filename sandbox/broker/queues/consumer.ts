import { type FieldTable, integerOf } from "../../amqp/field-table";
import type { Channel } from "../connection/channel";
import type { Delivery, Queue } from "./queue";

export interface ConsumerSpec {
  tag: string;
  autoAck: boolean;
  exclusive: boolean;
  /** Zero is no limit. */
  prefetch: number;
  arguments: FieldTable;
}

// A quorum queue gives this much to a consumer that sets no limit.
const QUORUM_PREFETCH_CAP = 2000;

export class Consumer implements ConsumerSpec {
  readonly tag: string;
  readonly autoAck: boolean;
  readonly exclusive: boolean;
  readonly prefetch: number;
  readonly arguments: FieldTable;
  readonly priority: number;
  /** Its own time to acknowledge, where the release has one. */
  readonly timeoutMs: number | undefined;
  /** What its queue took back for that reason. It gets no more until it has answered for all of them. */
  readonly timedOut = new Set<Delivery>();
  unacked = 0;
  /** How many it may hold. */
  readonly capacity: number;

  constructor(
    readonly id: number,
    readonly queue: Queue,
    readonly channel: Channel,
    spec: ConsumerSpec,
  ) {
    this.tag = spec.tag;
    this.autoAck = spec.autoAck;
    this.exclusive = spec.exclusive;
    this.prefetch = spec.prefetch;
    this.arguments = spec.arguments;
    this.priority = integerOf(spec.arguments.get("x-priority")) ?? 0;
    const { queuesTimeConsumers } = queue.vhost.broker.release;
    this.timeoutMs = queuesTimeConsumers ? integerOf(spec.arguments.get("x-consumer-timeout")) : undefined;
    this.capacity = spec.prefetch || (queue.type === "quorum" ? QUORUM_PREFETCH_CAP : Infinity);
  }

  /** Whether its own prefetch, its channel's, its socket and the network all allow another delivery. */
  get hasRoom(): boolean {
    if (this.unacked >= this.capacity || this.timedOut.size > 0 || this.channel.connection.outbox.congested)
      return false;
    const { group, type } = this.queue;
    const { node } = this.channel;
    // A queue goes on sending to a silent node until it knows that the node is lost.
    if (
      !group.serves(node) &&
      (this.autoAck || type === "stream" || !group.working || group.contactWith(node) === "lost")
    )
      return false;
    return type !== "classic" || !this.channel.atGlobalLimit;
  }
}
