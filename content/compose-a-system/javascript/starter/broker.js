import amqp from "amqplib";

export async function connect() {
  const connection = await amqp.connect(process.env.AMQP_URL);
  connection.on("error", (error) => console.error(error.message));
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue("jobs", { durable: true });
  return { connection, channel };
}

/** Says whether the broker has confirmed the job. */
export async function enqueue(job) {
  try {
    const { connection, channel } = await connect();
    channel.sendToQueue("jobs", Buffer.from(JSON.stringify(job)), { persistent: true });
    await channel.waitForConfirms().finally(() => connection.close());
    return true;
  } catch (error) {
    console.error("Could not queue the job:", error.code ?? error.message);
    return false;
  }
}
