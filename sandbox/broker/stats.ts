import type { QueueType } from "../events/broker-events";

export type Counter = Exclude<keyof MessageStats, "count" | "ofQueueType">;

/** Running totals. A channel's also count towards its vhost's, and those towards the broker's. */
export class MessageStats {
  publish = 0;
  confirm = 0;
  deliver = 0;
  deliverNoAck = 0;
  get = 0;
  getNoAck = 0;
  getEmpty = 0;
  ack = 0;
  redeliver = 0;
  returnUnroutable = 0;
  dropUnroutable = 0;
  #byQueueType: Partial<Record<QueueType, MessageStats>> | undefined;
  readonly #parent: MessageStats | undefined;

  constructor(parent?: MessageStats) {
    this.#parent = parent;
  }

  /** Totals for queues of one type, which count towards no other. */
  ofQueueType(type: QueueType): MessageStats {
    return ((this.#byQueueType ??= {})[type] ??= new MessageStats());
  }

  count(counter: Counter): void {
    // Every message is counted many times, and a field with a fixed name is far quicker to reach.
    if (counter === "publish") this.publish++;
    else if (counter === "deliver") this.deliver++;
    else if (counter === "ack") this.ack++;
    else if (counter === "deliverNoAck") this.deliverNoAck++;
    else if (counter === "confirm") this.confirm++;
    else this[counter]++;
    this.#parent?.count(counter);
  }
}
