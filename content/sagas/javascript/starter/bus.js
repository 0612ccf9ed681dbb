import amqp from "amqplib";

export const COMMANDS = { payment: ["charge", "refund"], stock: ["reserve", "release"], shipping: ["ship", "recall"] };

export const connection = await amqp.connect("amqp://localhost");
export const channel = await connection.createConfirmChannel();
await channel.prefetch(1);

await channel.assertExchange("events", "topic", { durable: true });
await channel.assertQueue("saga", { durable: true });
await channel.bindQueue("saga", "events", "#");

await channel.assertExchange("commands", "direct", { durable: true });
for (const [service, names] of Object.entries(COMMANDS)) {
  await channel.assertQueue(service, { durable: true });
  for (const name of names) await channel.bindQueue(service, "commands", name);
}

/** Resolves once the broker has confirmed the message. */
export async function publish(exchange, key, orderId, data) {
  channel.publish(exchange, key, Buffer.from(JSON.stringify(data)), { correlationId: orderId, persistent: true });
  await channel.waitForConfirms();
}

/** Awaits handle(key, orderId, data) for each message, and then acknowledges it. */
export async function listen(queues, handle) {
  async function onMessage(message) {
    await handle(message.fields.routingKey, message.properties.correlationId, JSON.parse(message.content.toString()));
    channel.ack(message);
  }

  for (const queue of queues) await channel.consume(queue, onMessage);
  console.log("Listening. Press Ctrl+C to stop.");
}
