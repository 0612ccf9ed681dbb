import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createConfirmChannel();

for (const argument of process.argv.slice(2)) {
  const [customer, amount] = argument.split(":");
  channel.sendToQueue("payments", Buffer.from(JSON.stringify({ customer, amount: Number(amount) })));
  await channel.waitForConfirms();
}
console.log("Sent");

await connection.close();
