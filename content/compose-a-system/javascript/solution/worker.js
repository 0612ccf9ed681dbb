import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "./broker.js";
import * as jobs from "./jobs.js";

const { connection, channel } = await connect();
connection.on("close", () => process.exit(1));

async function onJob(message) {
  const job = JSON.parse(message.content.toString());
  await sleep(5000);
  jobs.save(job.id, { status: "done", result: job.text.toUpperCase() });
  console.log("Done", job.text);
  channel.ack(message);
}

await channel.prefetch(1);
await channel.consume("jobs", onJob);
console.log("Waiting for jobs.");
