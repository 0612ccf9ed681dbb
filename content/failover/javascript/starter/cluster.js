import amqp from "amqplib";

async function dial() {
  return await amqp.connect("amqp://localhost:5672");
}

/** Gives a connection, and a channel in confirm mode on which the queue has been declared. */
export async function connect() {
  const connection = await dial();
  connection.on("error", (error) => console.error(error.message));
  const channel = await connection.createConfirmChannel();
  channel.on("error", (error) => console.error(error.message));
  await channel.assertQueue("orders", { durable: true });
  return { connection, channel };
}
