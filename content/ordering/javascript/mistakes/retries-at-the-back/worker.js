import { setTimeout as sleep } from "node:timers/promises";
import amqp from "amqplib";
import { record } from "./tracking.js";

const queue = process.argv[2];

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

async function onEvent(message) {
  const event = message.content.toString();
  try {
    await record(event);
    console.log("Recorded", event);
  } catch {
    console.log("Busy", event);
    channel.sendToQueue(queue, message.content, { persistent: true });
  }
  channel.ack(message);
}

await channel.prefetch(1);
await channel.consume(queue, onEvent);
console.log("Waiting for events. Press Ctrl+C to stop.");
