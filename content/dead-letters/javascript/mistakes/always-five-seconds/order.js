import amqp from "amqplib";

const [order, seconds] = process.argv.slice(2);

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

const options = { persistent: true };
if (seconds) options.expiration = "5000";
channel.sendToQueue("orders", Buffer.from(order), options);
console.log("Ordered", order);

await channel.close();
await connection.close();
