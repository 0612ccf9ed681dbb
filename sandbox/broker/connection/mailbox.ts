import type { Method } from "../../amqp/methods";
import type { Timer } from "../../time/clock";
import type { Node } from "../cluster/node";
import { Outage } from "../cluster/outages";
import { Fifo } from "../fifo";
import type { Content } from "./assembler";
import type { Channel } from "./channel";
import { handleMethod } from "./channel-methods";
import { Failure } from "./frame-errors";

interface Request {
  method: Method;
  content: Content | undefined;
}

/** What the objects of a request take, beside its body. */
const REQUEST_BYTES = 300;

/** A channel does one method at a time. While one waits for other nodes, those behind it wait here. */
export class Mailbox {
  /** What the first request waits for. */
  outage: Outage | undefined;
  bytes = 0;
  private readonly requests = new Fifo<Request>();
  /** The silent node that it has called. */
  private called: Node | undefined;
  private waitingSinceMs = 0;
  private timeout: Timer | undefined;

  constructor(private readonly channel: Channel) {}

  get method(): Method | undefined {
    return this.requests.at(0)?.method;
  }

  /** Throws a failure that closes the connection. */
  receive(method: Method, content: Content | undefined): void {
    if (!this.outage) {
      this.waitingSinceMs = this.channel.context.nowMs;
      if (this.attempt(method, content)) return;
    }
    this.requests.push({ method, content });
    this.bytes += REQUEST_BYTES + (content?.body.length ?? 0);
  }

  retry(): void {
    const { channel, requests } = this;
    if (!this.outage || channel.node.paused) return;
    const { connection, context, node } = channel;
    if (this.called && node.broker.network.contact(node, this.called) === "silent" && this.leftMs(this.outage) > 0)
      return;
    try {
      for (let next = requests.at(0); next && !channel.closed; next = requests.at(0)) {
        if (!this.attempt(next.method, next.content)) break;
        requests.shift();
        this.bytes -= REQUEST_BYTES + (next.content?.body.length ?? 0);
        this.waitingSinceMs = context.nowMs;
        context.runDeferred();
      }
    } catch (error) {
      connection.link.fail(Failure.of(error));
    }
    // The client's own close may be among what is left, and it still wants its answer.
    while (channel.closed && requests.length > 0)
      connection.handleWhileClosing(channel.number, requests.shift()!.method);
    connection.link.resume();
  }

  close(): void {
    this.timeout?.cancel();
    this.outage = this.called = undefined;
  }

  /** Returns false if the method must wait. */
  private attempt(method: Method, content: Content | undefined): boolean {
    const { channel } = this;
    channel.context.actor = channel.actor;
    try {
      if (method.name === "basic.publish") channel.publisher.publish(method, content!);
      else if (method.name === "channel.close") channel.connection.closeChannel(channel);
      else handleMethod(channel, method);
    } catch (error) {
      if (error instanceof Outage && this.wait(error, method)) return false;
      const failure = Failure.of(error, method.name);
      if (failure.error.closesConnection) throw failure;
      channel.fail(failure);
    }
    if (this.outage) {
      this.close();
      channel.context.emit?.({ type: "channel.resumed", ...channel.actor });
    }
    return true;
  }

  private leftMs({ patienceMs }: Outage): number {
    return this.waitingSinceMs + patienceMs - this.channel.context.nowMs;
  }

  private wait(outage: Outage, { name: method }: Method): boolean {
    const { context, actor, node } = this.channel;
    const leftMs = this.leftMs(outage);
    if (leftMs <= 0) return false;
    this.timeout?.cancel();
    if (leftMs < Infinity) this.timeout = context.setTimer(leftMs, () => this.retry());
    this.outage = outage;
    this.called = outage.queue?.group.silentLeader(node);
    context.emit?.({ type: "channel.waiting", ...actor, method, queue: outage.queue?.name, ...outage.obstacle });
    return true;
  }
}
