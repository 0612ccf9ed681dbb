import { AmqpError } from "../../amqp/amqp-error";
import type { EventDraft } from "../context";
import { Deadline } from "../deadline";
import { describe } from "../errors";
import type { Message } from "../message";
import type { Delivery, Outcome, Queue } from "../queues/queue";
import type { Node } from "./node";
import { QUORUM_CALL_MS, STREAM_CALL_MS } from "./outages";

/** Whoever sends messages to queues, and may have to wait for the result. */
export interface Sender {
  readonly node: Node;
  /** It has gone, and will send nothing again. */
  readonly closed: boolean;
}

/** Called once the queue has taken a message or never will. With an error, the sender's channel fails. */
export type Receipt = (accepted: boolean, error?: AmqpError) => void;

interface Posted {
  kind: "message";
  node: Node;
  message: Message;
  sender: Sender | undefined;
  receipt: Receipt | undefined;
  /** A sender must introduce itself before its first message, and gives up on that at this time. */
  givesUpAtMs: number;
  term: number;
  /** The members that have it in their log, though it is not committed. */
  holders: Node[];
  /** Set once the queue has it, while the news cannot reach the sender. */
  accepted?: boolean;
}

type Item =
  | Posted
  | { kind: "settlement"; node: Node; delivery: Delivery; outcome: Outcome }
  | { kind: "delivery"; node: Node; delivery: Delivery };

/** What is on its way between a queue and the nodes that it does not serve at present, in the order it was sent. */
export class Transit {
  private items: Item[] = [];
  /** The silent node to which each new sender has introduced itself. */
  private readonly called = new WeakMap<Sender, Node>();
  private readonly timeout: Deadline;

  constructor(private readonly queue: Queue) {
    this.timeout = new Deadline(queue.vhost.context, () => this.review());
  }

  get waiting(): { message: Message; event: EventDraft }[] {
    return this.items.flatMap((item) =>
      item.kind === "message" && item.accepted === undefined
        ? { message: item.message, event: this.describe(item) }
        : [],
    );
  }

  /** Whether the sender's messages wait for that node, even if the queue has a new leader. */
  holdsUp(sender: Sender): boolean {
    const called = this.called.get(sender);
    if (called && sender.node.broker.network.contact(sender.node, called) === "silent") return true;
    this.called.delete(sender);
    return false;
  }

  post(message: Message, node: Node, sender?: Sender, receipt?: Receipt): void {
    const { queue } = this;
    const { context } = queue.vhost;
    const patienceMs = queue.type === "quorum" ? QUORUM_CALL_MS : STREAM_CALL_MS;
    const stranger = queue.type !== "classic" && sender && !queue.knows(sender);
    const givesUpAtMs = stranger ? context.nowMs + patienceMs : Infinity;
    const silent = stranger && !this.holdsUp(sender) && queue.group.silentLeader(node);
    if (silent) this.called.set(sender, silent);
    const { term } = queue.group;
    const item: Posted = { kind: "message", node, message, sender, receipt, givesUpAtMs, term, holders: [] };
    context.memory.hold(message);
    if (!this.advanceMessage(item)) return;
    this.items.push(item);
    context.emitMessage?.(this.describe(item));
  }

  settle(node: Node, delivery: Delivery, outcome: Outcome): void {
    this.items.push({ kind: "settlement", node, delivery, outcome });
  }

  deliver(node: Node, delivery: Delivery): void {
    this.items.push({ kind: "delivery", node, delivery });
  }

  review(): void {
    const { items } = this;
    this.items = [];
    this.timeout.cancel();
    const remaining = items.filter((item) =>
      item.kind === "message" ? this.advanceMessage(item) : this.advance(item),
    );
    this.items = remaining.concat(this.items);
  }

  /** This and the next return whether the item is still on its way. */
  private advance(item: Exclude<Item, Posted>): boolean {
    const { queue } = this;
    const { node, delivery } = item;
    if (!queue.deleted && !queue.group.serves(node)) {
      if (!queue.hasGivenUpOn(node)) return true;
      queue.settle(delivery, "channel-closed");
    } else if (item.kind === "settlement") {
      queue.settle(delivery, item.outcome);
    } else if (queue.consumers.includes(delivery.consumer!)) {
      delivery.channel!.transmit(delivery.consumer!, delivery.entry, true);
    } else {
      queue.settle(delivery, "channel-closed");
    }
    return false;
  }

  private advanceMessage(item: Posted): boolean {
    const { queue } = this;
    const { group } = queue;
    const { node, message, sender } = item;
    if (queue.deleted) return this.finish(item, true);

    const newLeader = item.term !== group.term;
    item.term = group.term;
    if (newLeader && !item.holders.includes(group.leader)) item.holders = [];
    const logged = item.holders.length > 0;
    const introduced = item.givesUpAtMs === Infinity;
    // Nobody is left to send it again, so it is lost with the wire or the leader that it was sent to.
    const orphan = !node.up || (introduced && (sender?.closed ?? true));
    if (orphan && !logged && item.accepted === undefined) {
      if (!node.up || (sender && newLeader) || (sender && group.contactWith(node) === "lost")) return this.drop(item);
    }

    if (sender && this.holdsUp(sender)) return true;
    if (group.serves(node) || (logged && group.working)) item.accepted ??= queue.take(message, sender);
    if (item.accepted !== undefined) return orphan || group.serves(node) ? this.finish(item, item.accepted) : true;

    if (!introduced) return this.awaitIntroduction(item);
    if (queue.type === "classic") return group.isLostTo(node) ? this.drop(item) : true;
    if (logged || group.contactWith(node) === "open") {
      item.holders = [...new Set([...item.holders, ...group.reachedBy(group.leader)])];
    }
    return true;
  }

  private awaitIntroduction(item: Posted): boolean {
    const { queue } = this;
    if (queue.vhost.context.nowMs < item.givesUpAtMs && !(queue.type === "quorum" && queue.group.isLostTo(item.node))) {
      this.timeout.advance(item.givesUpAtMs);
      return true;
    }
    const unavailable = new AmqpError("RESOURCE_ERROR", `Stream coordinator unavailable for ${describe(queue)}`);
    return this.drop(item, queue.type === "stream" ? unavailable : undefined);
  }

  private drop(item: Posted, error?: AmqpError): false {
    const { queue } = this;
    queue.vhost.context.emitMessage?.({
      type: "message.discarded",
      ...queue.copyOf(item.message),
      reason: "unreachable",
      deadLettered: false,
    });
    return this.finish(item, false, error);
  }

  private finish({ message, receipt }: Posted, accepted: boolean, error?: AmqpError): false {
    this.queue.vhost.context.memory.release(message);
    receipt?.(accepted, error);
    return false;
  }

  private describe({ message, node }: Posted): EventDraft {
    const { queue } = this;
    return { type: "message.waiting", ...queue.copyOf(message), node: node.name, ...queue.group.obstacle(node) };
  }
}
