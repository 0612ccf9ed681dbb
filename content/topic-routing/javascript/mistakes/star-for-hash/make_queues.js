import { connect } from "./studio.js";

const sites = process.argv.slice(2);
const { connection, channel } = await connect();

async function subscribe(queue, pattern) {
  await channel.assertQueue(queue, { durable: true });
  await channel.bindQueue(queue, "events", pattern);
  console.log(queue, "gets", pattern);
}

await subscribe("asset_changes", "*.asset.change");
await subscribe("project_abc", "*.abc.#");
for (const site of sites) await subscribe(`site_${site}`, `${site}.#`);

await channel.close();
await connection.close();
