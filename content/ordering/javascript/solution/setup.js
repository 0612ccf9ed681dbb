import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();

await channel.assertExchange("parcels", "x-consistent-hash", { durable: true });
for (const queue of ["parcels.a", "parcels.b", "parcels.c"]) {
  await channel.assertQueue(queue, { durable: true, arguments: { "x-single-active-consumer": true } });
  await channel.bindQueue(queue, "parcels", "1");
}
console.log("Declared");

await connection.close();
