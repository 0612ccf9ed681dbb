import amqp from "amqplib";
import { declare, resize } from "./photos.js";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await declare(channel);

async function share(photo) {
  const outgoing = await connection.createConfirmChannel();
  outgoing.sendToQueue("shares", Buffer.from(photo.id), { persistent: true });
  await outgoing.waitForConfirms();
}

async function onPhoto(message) {
  let photo;
  try {
    photo = await resize(message.content);
  } catch {
    channel.reject(message, false);
    return;
  }
  if (photo.share) await share(photo);
  console.log("Done", photo.id);
  channel.ack(message);
}

await channel.prefetch(1);
await channel.consume("photos", onPhoto);
console.log("Waiting for photos. Press Ctrl+C to stop.");
