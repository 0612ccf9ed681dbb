import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import amqp from "amqplib";
import { load, screenForFraud } from "./loyalty.js";

const connection = await amqp.connect("amqp://localhost?heartbeat=5");
connection.on("error", (error) => console.error(error.message));
connection.on("close", () => {
  console.log("No connection");
  process.exit(1);
});
const channel = await connection.createChannel();
await channel.assertQueue("purchases", { durable: true });

function apply(purchase) {
  const account = load(purchase.customer);
  account.seen ??= [];
  if (account.seen.includes(purchase.id)) return;
  account.seen.push(purchase.id);
  account.points += purchase.points;
  if (purchase.time >= (account.time ?? 0)) {
    account.shop = purchase.shop;
    account.time = purchase.time;
  }
  writeFileSync(`account-${purchase.customer}.json`, JSON.stringify(account));
}

async function onPurchase(message) {
  const began = Date.now();
  const purchase = JSON.parse(message.content.toString());
  for (let second = 0; second < purchase.seconds; second++) {
    screenForFraud();
    await sleep(0);
  }
  apply(purchase);
  console.log(`Done ${purchase.id} in ${((Date.now() - began) / 1000).toFixed(1)} s`);
  channel.ack(message);
}

await channel.prefetch(1);
await channel.consume("purchases", onPurchase);
console.log("Waiting for purchases. Press Ctrl+C to stop.");
