import amqp from "amqplib";
import { load, save } from "./bookmarks.js";
import { judge } from "./fraud.js";

const model = process.argv[2];

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

function onPayment(message) {
  const payment = JSON.parse(message.content.toString());
  const offset = message.properties.headers["x-stream-offset"];
  console.log(offset, payment.customer, judge(model, payment));
  save(model, offset);
}

const last = load(model);
const start = last === null ? "first" : last + 1;

await channel.prefetch(100);
await channel.consume("payments", onPayment, { arguments: { "x-stream-offset": start } });
console.log("Waiting for payments. Press Ctrl+C to stop.");
