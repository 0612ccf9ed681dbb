import type { Node } from "./cluster/node";
import type { Channel } from "./connection/channel";
import type { Context } from "./context";
import type { Message } from "./message";

export const REPLY_TO = "amq.rabbitmq.reply-to";
const ADDRESS = /^amq\.rabbitmq\.reply-to\.g1h2[\w-]{22}\.[\w-]{22}==$/;

export const isReplyAddress = (name: string): boolean => ADDRESS.test(name);

export interface ReplyConsumer {
  readonly channel: Channel;
  readonly tag: string;
  /** What a server sees in `reply_to`. */
  readonly address: string;
}

/** Direct reply-to: addresses that lead from the default exchange to a channel, with no queue between. */
export class DirectReplies {
  private readonly byAddress = new Map<string, ReplyConsumer>();

  constructor(private readonly context: Context) {}

  open(channel: Channel, tag: string): ReplyConsumer {
    const consumer = { channel, tag, address: `${REPLY_TO}.g1h2${this.context.token()}.${this.context.token()}==` };
    this.byAddress.set(consumer.address, consumer);
    return consumer;
  }

  close({ address }: ReplyConsumer): void {
    this.byAddress.delete(address);
  }

  has(address: string): boolean {
    return this.byAddress.has(address);
  }

  /** Returns whether a key was a reply address. It counts as routed even when the requester has gone. */
  deliver(message: Message, from?: Node): boolean {
    if (message.exchange !== "") return false;
    if (message.extraKeys.length === 0 && !message.routingKey.startsWith(REPLY_TO)) return false;
    const addresses = [...new Set([message.routingKey, ...message.extraKeys])].filter(isReplyAddress);
    for (const address of addresses) {
      const channel = this.byAddress.get(address)?.channel;
      if (channel && (!from || from.broker.network.contact(from, channel.node) === "open"))
        channel.deliverReply(message);
    }
    return addresses.length > 0;
  }
}
