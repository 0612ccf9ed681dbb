import amqp from "amqplib";
import { load, save } from "./bookmarks.js";
import { judge } from "./fraud.js";

const model = process.argv[2];

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

function onPayment(message) {
  const payment = JSON.parse(message.content.toString());
  console.log(payment.customer, judge(model, payment));
  channel.ack(message);
}

await channel.prefetch(100);
await channel.consume("payments", onPayment);
console.log("Waiting for payments. Press Ctrl+C to stop.");
