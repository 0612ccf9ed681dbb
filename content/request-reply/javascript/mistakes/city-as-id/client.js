import amqp from "amqplib";

const TIMEOUT_MS = 10_000;
const pending = new Map(process.argv.slice(2).map((city) => [city, city]));

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("quotes", { durable: true });
const { queue: replies } = await channel.assertQueue("", { exclusive: true });
await channel.consume(replies, onReply, { noAck: true });

for (const [correlationId, city] of pending) {
  channel.sendToQueue("quotes", Buffer.from(city), { replyTo: replies, correlationId, expiration: TIMEOUT_MS });
}
const timer = setTimeout(finish, pending.size > 0 ? TIMEOUT_MS : 0);

async function onReply(message) {
  const { correlationId, type } = message.properties;
  if (!pending.has(correlationId)) return;
  console.log(`${pending.get(correlationId)}: ${message.content}`);
  if (type === "result") pending.delete(correlationId);
  if (pending.size === 0) await finish();
}

async function finish() {
  clearTimeout(timer);
  for (const city of pending.values()) console.log(`${city}: Timed out`);
  process.exitCode = pending.size > 0 ? 1 : 0;
  pending.clear();
  await connection.close();
}
