import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "./cluster.js";

let link;

async function hangUp() {
  await link?.connection.close().catch(() => {}); // it may be closed already
  link = undefined;
}

for (const order of process.argv.slice(2)) {
  while (true) {
    try {
      link ??= await connect();
      link.channel.sendToQueue("orders", Buffer.from(order), { persistent: true });
      await link.channel.waitForConfirms();
      break;
    } catch (error) {
      console.log("Trying again after", error.message);
      await hangUp();
      await sleep(2000);
    }
  }
  console.log("Confirmed", order);
  await sleep(1000);
}
await hangUp();
