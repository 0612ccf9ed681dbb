import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

const rules = {};
await channel.assertQueue("payments", { durable: true, arguments: rules });
console.log("Declared");

await connection.close();
