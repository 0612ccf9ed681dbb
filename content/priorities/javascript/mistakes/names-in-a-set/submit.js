import amqp from "amqplib";

const LEVELS = ["bulk", "normal", "urgent"];

const [level, ...names] = process.argv.slice(2);
if (names.length === 0 || !LEVELS.includes(level)) {
  console.error("Usage: submit bulk|normal|urgent NAME...");
  process.exit(1);
}

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("print_jobs", { durable: true, maxPriority: 2 });

const options = { persistent: true, priority: LEVELS.indexOf(level) };
for (const name of new Set(names)) {
  channel.sendToQueue("print_jobs", Buffer.from(name), options);
  console.log("Submitted", name);
}

await channel.close();
await connection.close();
