import { setTimeout as sleep } from "node:timers/promises";
import amqp from "amqplib";
import { openShop } from "./databases.js";

const db = openShop();
const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("orders", { durable: true });

console.log("Watching the outbox. Press Ctrl+C to stop.");
while (true) {
  for (const { position, id, body } of db.prepare("SELECT position, id, body FROM outbox ORDER BY position").all()) {
    channel.sendToQueue("orders", Buffer.from(body), { messageId: id, persistent: true });
    db.prepare("DELETE FROM outbox WHERE position = ?").run(position);
    console.log("Relayed", body);
  }
  await sleep(1000);
}
