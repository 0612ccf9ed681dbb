import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("videos", { durable: true });

for (const video of process.argv.slice(2)) {
  channel.sendToQueue("videos", Buffer.from(video), { persistent: true });
}
console.log("Sent");

await channel.close();
await connection.close();
