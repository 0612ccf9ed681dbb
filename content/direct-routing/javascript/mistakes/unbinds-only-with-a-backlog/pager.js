import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertExchange("direct_logs", "direct", { durable: true });

const { messageCount } = await channel.assertQueue("pages", { durable: true });
await channel.bindQueue("pages", "direct_logs", "error");
// An earlier version bound this key, and the broker remembers.
if (messageCount > 0) await channel.unbindQueue("pages", "direct_logs", "warning");

function onPage(message) {
  console.log("Wake up!", message.content.toString());
  channel.ack(message);
}

await channel.prefetch(10);
await channel.consume("pages", onPage);
console.log("On call. Press Ctrl+C to stop.");
