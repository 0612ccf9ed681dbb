import { setTimeout as sleep } from "node:timers/promises";
import { keepConnected } from "./link.js";

const pending = process.argv.slice(2);

async function report(connection) {
  const channel = await connection.createChannel();
  await channel.assertQueue("readings", { durable: true });
  while (pending.length > 0) {
    const reading = pending.shift();
    channel.sendToQueue("readings", Buffer.from(reading), { persistent: true });
    console.log("Sent", reading);
    await sleep(1000);
  }
}

await keepConnected(report);
