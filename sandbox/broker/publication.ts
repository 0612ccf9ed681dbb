import { AmqpError } from "../amqp/amqp-error";
import { checkPermission, checkTopic, type Client } from "./access";
import type { Sender } from "./cluster/transit";
import { messagePublished } from "./descriptions";
import { describe, preconditionFailed } from "./errors";
import { Message, NO_KEYS, type Properties } from "./message";
import type { Queue } from "./queues/queue";
import type { Exchange } from "./routing/exchange";
import { type Route, route } from "./routing/route";
import type { MessageStats } from "./stats";
import type { Vhost } from "./vhost";

/** The checks that come before the properties are looked at. */
export function exchangeForPublishing(vhost: Vhost, name: string, bodyBytes: number, client: Client): Exchange {
  const { messageBytes } = vhost.context.limits;
  if (bodyBytes > messageBytes) {
    throw preconditionFailed(`message size ${bodyBytes} is larger than configured max size ${messageBytes}`);
  }
  checkPermission(client, "write", { kind: "exchange", name, vhost });
  const exchange = vhost.exchange(name);
  if (exchange.internal) throw new AmqpError("ACCESS_REFUSED", `cannot publish to internal ${describe(exchange)}`);
  return exchange;
}

/** A message that has been checked and routed. A transaction keeps it in this state until the commit. */
export class Publication {
  readonly message: Message;
  /** Set by `deliver`. */
  routed = false;
  /** A queue that would not take it; a classic one if any did not. */
  refusedBy: Queue | undefined;
  /** Whether a node other than the sender's had to store it. */
  remote = false;
  /** How many queues have yet to answer. */
  awaited = 0;
  /** Called when the last of them has. */
  onSettled: ((error?: AmqpError) => void) | undefined;
  private readonly route: Route;

  constructor(
    private readonly exchange: Exchange,
    routingKey: string,
    properties: Properties,
    body: Uint8Array,
    readonly mandatory: boolean,
    client: Client,
  ) {
    const { cc, bcc, userId } = properties;
    const extraKeys = cc.length + bcc.length === 0 ? NO_KEYS : [...cc, ...bcc];
    checkTopic(client, "write", exchange, routingKey);
    for (const key of extraKeys) checkTopic(client, "write", exchange, key);
    const { user } = client;
    if (userId !== undefined && user && userId !== user.name && !user.tags.includes("impersonator")) {
      throw preconditionFailed(`user_id property set to '${userId}' but authenticated user was '${user.name}'`);
    }
    const id = exchange.vhost.context.nextId("message");
    this.message = new Message(id, exchange.name, routingKey, extraKeys, properties, body);
    this.route = route(exchange, this.message);
  }

  /** Takes out of the route, and returns, the queues that have been deleted since it was found. */
  dropDeletedQueues(): Queue[] {
    const { queues } = this.route;
    this.route.queues = queues.filter(({ deleted }) => !deleted);
    return queues.filter(({ deleted }) => deleted);
  }

  get queues(): readonly Queue[] {
    return this.route.queues;
  }

  get accepted(): boolean {
    return !this.refusedBy;
  }

  /** Without a sender, every queue is within reach. */
  deliver(sender: Sender | undefined, stats: MessageStats): void {
    const { exchange, message, route: found } = this;
    const { vhost } = exchange;
    const { context } = vhost;

    context.emitMessage?.(Object.assign(messagePublished(vhost, message, found, this.mandatory), context.actor));

    for (const queue of found.queues) {
      const { group } = queue;
      if (sender && (group.leader !== sender.node || group.members.length > 1)) this.remote = true;
      if (sender && !queue.isOpenTo(sender)) this.post(queue, sender);
      else if (!(sender ? queue.take(message, sender) : queue.enqueue(message, this))) this.refuse(queue);
    }
    const replied = vhost.directReplies.deliver(message, sender?.node);
    this.routed = replied || found.queues.length > 0;

    stats.count("publish");
    if (!this.routed) stats.count(this.mandatory ? "returnUnroutable" : "dropUnroutable");
    exchange.stats.publishIn++;
    exchange.stats.publishOut += found.queues.length;
  }

  private post(queue: Queue, sender: Sender): void {
    this.awaited++;
    queue.transit.post(this.message, sender.node, sender, (accepted, error) => {
      if (!accepted) this.refuse(queue);
      if (--this.awaited === 0 || error) this.onSettled?.(error);
    });
  }

  private refuse(queue: Queue): void {
    if (this.refusedBy?.type !== "classic") this.refusedBy = queue;
  }
}
