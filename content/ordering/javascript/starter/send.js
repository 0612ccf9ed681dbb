import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

for (const event of process.argv.slice(2)) {
  channel.publish("", "events", Buffer.from(event), { persistent: true });
}
console.log("Sent");

await channel.close();
await connection.close();
