import amqp from "amqplib";
import { convert } from "./video.js";

const slots = Number(process.argv[2]);

const connection = await amqp.connect("amqp://localhost?heartbeat=5");
const channel = await connection.createChannel();
await channel.assertQueue("videos", { durable: true });

async function work(message) {
  const video = message.content.toString();
  try {
    await convert(video);
  } catch {
    channel.reject(message, false);
    return;
  }
  console.log(`Done ${video}`);
  channel.ack(message);
}

const inHand = new Set();

function onVideo(message) {
  const task = work(message).finally(() => inHand.delete(task));
  inHand.add(task);
}

await channel.prefetch(slots);
const { consumerTag } = await channel.consume("videos", onVideo);

process.once("SIGTERM", async () => {
  await channel.cancel(consumerTag);
  await Promise.all(inHand);
  await channel.close();
  await connection.close();
});
console.log("Waiting for videos");
