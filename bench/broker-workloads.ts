// What the TCP benchmark asks of each broker. Each workload resolves to its operations per second.

import amqp from "amqplib";
import { once } from "node:events";
import { millisecondsFor } from "./figure";

export interface Flow {
  messages: number;
  bodyBytes?: number;
  queues?: number;
  /** How many confirms the producer may be waiting for. Without it, confirms are off. */
  confirmWindow?: number;
  /** Use quorum queues, and not exclusive ones. */
  quorum?: boolean;
}

/** One producer and one consumer on separate connections: transient messages, an ack for each, prefetch 200. */
export async function deliveriesPerSecond(url: string, flow: Flow): Promise<number> {
  const { messages, bodyBytes = 16, queues = 1, confirmWindow } = flow;
  const [sending, receiving] = [await amqp.connect(url, { noDelay: true }), await amqp.connect(url, { noDelay: true })];
  const confirming = confirmWindow ? await sending.createConfirmChannel() : undefined;
  const producer = confirming ?? (await sending.createChannel());
  const consumer = await receiving.createChannel();
  await consumer.prefetch(200);

  let left = messages * queues;
  let finish: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const exchange = queues > 1 ? "amq.fanout" : "";
  let key = "";
  for (let i = 0; i < queues; i++) {
    const declared = flow.quorum
      ? consumer.assertQueue(crypto.randomUUID(), { arguments: { "x-queue-type": "quorum" } })
      : consumer.assertQueue("", { exclusive: true, durable: false });
    key = (await declared).queue;
    if (exchange) await consumer.bindQueue(key, exchange, "");
    await consumer.consume(key, (message) => {
      consumer.ack(message!);
      if (--left === 0) finish();
    });
  }

  const body = Buffer.alloc(bodyBytes);
  const elapsedMs = await millisecondsFor(async () => {
    for (let sent = 1; sent <= messages; sent++) {
      if (!producer.publish(exchange, key, body)) await once(producer, "drain");
      if (confirmWindow && sent % confirmWindow === 0) await confirming?.waitForConfirms();
    }
    await finished;
  });
  await Promise.all([sending.close(), receiving.close()]);
  return (messages * queues) / (elapsedMs / 1000);
}

/** All are open at once, and each sends one message to a queue of its own and receives it. */
export async function connectionsPerSecond(url: string, count: number): Promise<number> {
  // More than this at once overflows RabbitMQ's listen backlog, and the retries would count against it.
  const AT_ONCE = 50;
  const open: amqp.ChannelModel[] = [];
  async function useOne(): Promise<void> {
    const connection = await amqp.connect(url, { noDelay: true });
    open.push(connection);
    const channel = await connection.createChannel();
    const { queue } = await channel.assertQueue("", { exclusive: true, durable: false });
    channel.sendToQueue(queue, Buffer.alloc(16));
    await new Promise((resolve) => void channel.consume(queue, resolve, { noAck: true }));
  }
  const elapsedMs = await millisecondsFor(async () => {
    while (open.length < count) await Promise.all(Array.from({ length: AT_ONCE }, useOne));
    await Promise.all(open.map((connection) => connection.close()));
  });
  return count / (elapsedMs / 1000);
}
