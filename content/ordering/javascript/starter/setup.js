import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

await channel.assertQueue("events", { durable: true });
console.log("Declared");

await connection.close();
