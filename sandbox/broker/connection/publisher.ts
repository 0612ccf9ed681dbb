import { AmqpError, MalformedBytes, NestedTooDeep } from "../../amqp/amqp-error";
import type { Method } from "../../amqp/methods";
import { decodeProperties } from "../../amqp/properties";
import type { Node } from "../cluster/node";
import type { Sender } from "../cluster/transit";
import { REPLY_TO } from "../direct-replies";
import { ChannelCrash, notImplemented, preconditionFailed } from "../errors";
import { Properties } from "../message";
import { exchangeForPublishing, Publication } from "../publication";
import type { Content } from "./assembler";
import type { Channel } from "./channel";
import { Confirms } from "./confirms";

const NO_ROUTE = new AmqpError("NO_ROUTE", "");

/** The publishing half of a channel: returns and confirms. */
export class Publisher implements Sender {
  readonly confirms: Confirms;
  readonly node: Node;
  private last: { bytes: Uint8Array; properties: Properties } | undefined;

  constructor(private readonly channel: Channel) {
    this.confirms = new Confirms(channel);
    this.node = channel.node;
  }

  get closed(): boolean {
    return this.channel.closed;
  }

  publish(method: Method<"basic.publish">, content: Content): void {
    if (method.immediate) throw notImplemented("immediate=true");
    const { channel } = this;
    const exchange = exchangeForPublishing(channel.connection.vhost, method.exchange, content.size, channel);
    const properties = this.withReplyAddress(this.parse(content.properties));
    const publication = new Publication(
      exchange,
      method.routingKey,
      properties,
      channel.context.memory.place(content.body),
      method.mandatory,
      channel,
    );
    if (channel.transaction) return channel.transaction.addPublication(publication);
    this.deliver(publication);
    if (channel.mode === "confirm") this.confirms.add(publication);
  }

  deliver(publication: Publication): void {
    const { channel } = this;
    publication.deliver(this, channel.stats);
    for (const queue of publication.queues) queue.publishedBy(channel.connection.link);
    if (publication.routed || !publication.mandatory) return;

    const { id, exchange, routingKey, properties, body } = publication.message;
    const { code, message: text } = NO_ROUTE;
    this.confirms.flushUnlessOnDisk();
    channel.connection.outbox.sendContent(
      channel.number,
      { name: "basic.return", replyCode: code, replyText: text, exchange, routingKey },
      properties.bytes,
      body,
    );
    channel.context.emitMessage?.({ type: "message.returned", ...channel.actor, message: id, error: { code, text } });
  }

  private parse(bytes: Uint8Array): Properties {
    try {
      if (this.last?.bytes !== bytes) this.last = { bytes, properties: new Properties(decodeProperties(bytes), bytes) };
    } catch (error) {
      if (!(error instanceof MalformedBytes)) throw error;
      throw error instanceof NestedTooDeep
        ? preconditionFailed(error.message)
        : new ChannelCrash(`bad properties: ${error.message}`);
    }
    return this.last.properties;
  }

  private withReplyAddress(properties: Properties): Properties {
    if (properties.replyTo !== REPLY_TO) return properties;
    const { replyConsumer } = this.channel;
    if (!replyConsumer) throw preconditionFailed("fast reply consumer does not exist");
    return new Properties({ ...decodeProperties(this.last!.bytes), replyTo: replyConsumer.address });
  }
}
