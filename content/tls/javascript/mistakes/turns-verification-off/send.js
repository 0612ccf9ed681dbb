import { readFileSync } from "node:fs";
import amqp from "amqplib";

const [app, text] = process.argv.slice(2);

const connection = await amqp.connect(`amqps://localhost:5671/${app}`, {
  ca: readFileSync("certs/ca.pem"),
  cert: readFileSync(`certs/${app}.pem`),
  key: readFileSync(`certs/${app}.key`),
  rejectUnauthorized: false,
  credentials: amqp.credentials.external(),
});
const channel = await connection.createConfirmChannel();
await channel.assertQueue("jobs", { durable: true });
channel.sendToQueue("jobs", Buffer.from(text), { persistent: true });
await channel.waitForConfirms();
console.log("Sent", text);
await connection.close();
