import { randomUUID } from "node:crypto";
import amqp from "amqplib";
import { openShop, transaction } from "./databases.js";

const item = process.argv[2];
const messageId = randomUUID();
const body = JSON.stringify({ item });

const db = openShop();
transaction(db, () => {
  db.prepare("INSERT INTO orders (item) VALUES (?)").run(item);
});

// Tell the warehouse.
const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("orders", { durable: true });
channel.sendToQueue("orders", Buffer.from(body), { messageId, persistent: true });
await channel.close();
await connection.close();

console.log("Ordered", item);
