import amqp from "amqplib";
import { deliver, TryLater } from "./mail_server.js";

const DELAYS = [2, 4, 8];

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("emails", { durable: true });
await channel.assertQueue("emails.parked", { durable: true });
for (const seconds of DELAYS) {
  const rules = {
    "x-message-ttl": seconds * 1000,
    "x-dead-letter-exchange": "",
    "x-dead-letter-routing-key": "emails",
  };
  await channel.assertQueue(`emails.wait.${seconds}s`, { durable: true, arguments: rules });
}

function onEmail(message) {
  const address = message.content.toString();
  const failures = message.properties.headers?.failures ?? 0;
  try {
    deliver(address);
  } catch (error) {
    const retry = error instanceof TryLater && failures < DELAYS.length;
    const queue = retry ? `emails.wait.${DELAYS[failures]}s` : "emails.parked";
    const headers = { failures: failures + 1, error: error.message };
    if (!retry) channel.ack(message);
    channel.sendToQueue(queue, message.content, { persistent: true, headers });
    console.log(`${address}: ${error.message}. Moved to ${queue}`);
    if (!retry) return;
  }
  channel.ack(message);
}

await channel.prefetch(1);
await channel.consume("emails", onEmail);
console.log("Waiting for emails. Press Ctrl+C to stop.");
