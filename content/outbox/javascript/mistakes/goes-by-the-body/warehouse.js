import amqp from "amqplib";
import { openWarehouse, transaction } from "./databases.js";

const db = openWarehouse();
const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("orders", { durable: true });

function onOrder(message) {
  const { item } = JSON.parse(message.content.toString());
  transaction(db, () => {
    const isNew = db.prepare("INSERT OR IGNORE INTO inbox (id) VALUES (?)").run(item).changes;
    if (isNew) db.prepare("INSERT INTO parcels (item) VALUES (?)").run(item);
  });
  console.log("Handled", item);
  channel.ack(message);
}

await channel.consume("orders", onOrder);
console.log("Waiting for orders. Press Ctrl+C to stop.");
