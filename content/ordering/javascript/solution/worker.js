import { setTimeout as sleep } from "node:timers/promises";
import amqp from "amqplib";
import { record } from "./tracking.js";

const queue = process.argv[2];

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

async function onEvent(message) {
  const event = message.content.toString();
  while (true) {
    try {
      await record(event);
      break;
    } catch {
      await sleep(1000);
    }
  }
  console.log("Recorded", event);
  channel.ack(message);
}

await channel.prefetch(1);
await channel.consume(queue, onEvent);
console.log("Waiting for events. Press Ctrl+C to stop.");
