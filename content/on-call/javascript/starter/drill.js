// Plays one night's traffic: drill.js [NIGHT] [SECONDS]. Reading on will spoil the surprise.

import { setTimeout as sleep } from "node:timers/promises";
import amqp from "amqplib";
import { declare } from "./photos.js";

const PAGES = [
  "The worker crashed after an hour of its best night ever, and has just been restarted.",
  "Customers say that uploads hang.",
  "A customer says that one photo never appeared.",
  "Customers say that photos take longer and longer to appear.",
];

const night = Number(process.argv[2] ?? Math.floor(Math.random() * 1000));
const seconds = Number(process.argv[3] ?? 90);
const fault = night % PAGES.length;
console.log(`Night ${night}. ${PAGES[fault]}`);

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createConfirmChannel();
await declare(channel);

async function publish(exchange, key, body) {
  channel.publish(exchange, key, Buffer.from(body), { persistent: true });
  await channel.waitForConfirms();
}

if (fault === 1) {
  await channel.assertQueue(`debug.${night}`, { durable: true });
  await channel.bindQueue(`debug.${night}`, "uploads", "");
  for (let copy = 0; copy < 300; copy++) await publish("", `debug.${night}`, ".".repeat(10_000));
}

const pause = fault === 3 ? 0.5 : 2;
for (let number = 1; number <= seconds / pause; number++) {
  const body = JSON.stringify({ id: `photo-${night}-${number}`, share: fault === 0 });
  await publish("uploads", "", fault === 2 && number === 2 ? body.slice(0, -9) : body);
  await sleep(pause * 1000);
}
console.log("The night is over.");
await connection.close();
