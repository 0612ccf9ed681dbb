import { readFileSync } from "node:fs";
import amqp from "amqplib";

const [app, text] = process.argv.slice(2);

const connection = await amqp.connect("amqps://localhost:5671", {
  credentials: amqp.credentials.plain("guest", "guest"),
});
const channel = await connection.createConfirmChannel();
await channel.assertQueue("jobs", { durable: true });
channel.sendToQueue("jobs", Buffer.from(text), { persistent: true });
await channel.waitForConfirms();
console.log("Sent", text);
await connection.close();
