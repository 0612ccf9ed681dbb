import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "./cluster.js";

function pack(channel) {
  return new Promise((_resolve, reject) => {
    channel.on("close", () => reject(new Error("Channel closed")));
    const onOrder = (message) => {
      if (message === null) return reject(new Error("Consumer cancelled"));
      console.log("Packed", message.content.toString());
      channel.ack(message);
    };
    channel.consume("orders", onOrder).then(() => console.log("Waiting for orders. Press Ctrl+C to stop."), reject);
  });
}

while (true) {
  let link;
  try {
    link = await connect();
    await link.channel.prefetch(10);
    await pack(link.channel);
  } catch (error) {
    console.log("Trying again after", error.code ?? error.message);
  }
  await sleep(2000);
  await link?.connection.close().catch(() => {}); // it may be closed already
}
