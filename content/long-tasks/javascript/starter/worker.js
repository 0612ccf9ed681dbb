import amqp from "amqplib";
import { convert } from "./video.js";

const slots = Number(process.argv[2]);

const connection = await amqp.connect("amqp://localhost?heartbeat=5");
const channel = await connection.createChannel();
await channel.assertQueue("videos", { durable: true });

async function work(message) {
  const video = message.content.toString();
  await convert(video);
  console.log(`Done ${video}`);
  channel.ack(message);
}

await channel.prefetch(1);
const { consumerTag } = await channel.consume("videos", work);
console.log("Waiting for videos");
