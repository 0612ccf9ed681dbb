import { untilDone } from "./farm.js";

const shots = process.argv.slice(2);

await untilDone(async (channel) => {
  while (shots.length > 0) {
    channel.sendToQueue("renders", Buffer.from(shots[0]));
    await channel.waitForConfirms();
    console.log("Confirmed", shots.shift());
  }
});
