import amqp from "amqplib";

async function dial() {
  for (const port of [5672, 5673, 5674]) {
    try {
      return await amqp.connect(`amqp://localhost:${port}`);
    } catch {
      console.log("No answer on port", port);
    }
  }
  throw new Error("No node answers");
}

/** Gives a connection, and a channel in confirm mode on which the queue has been declared. */
export async function connect() {
  const connection = await dial();
  connection.on("error", (error) => console.error(error.message));
  const channel = await connection.createConfirmChannel();
  channel.on("error", (error) => console.error(error.message));
  await channel.assertQueue("orders", { durable: true, arguments: { "x-queue-type": "classic" } });
  return { connection, channel };
}
