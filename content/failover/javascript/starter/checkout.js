import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "./cluster.js";

const link = await connect();
for (const order of process.argv.slice(2)) {
  link.channel.sendToQueue("orders", Buffer.from(order), { persistent: true });
  await link.channel.waitForConfirms();
  console.log("Confirmed", order);
  await sleep(1000);
}
await link.connection.close();
