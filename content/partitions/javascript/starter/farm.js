import { setTimeout as sleep } from "node:timers/promises";
import amqp from "amqplib";

const PORT = process.env.RABBITMQ_PORT ?? 5670;

/** Calls work with a channel, on a new connection each time, until it ends without losing that channel. */
export async function untilDone(work) {
  while (true) {
    let connection;
    try {
      connection = await amqp.connect(`amqp://localhost:${PORT}`, { timeout: 15_000 });
      connection.on("error", () => {}); // its channel closes too
      const channel = await connection.createConfirmChannel();
      channel.on("error", (error) => console.error(error.message));
      await channel.assertQueue("renders", { durable: true, arguments: { "x-queue-type": "quorum" } });
      await new Promise((resolve, reject) => {
        channel.on("close", () => reject(new Error("Channel closed")));
        work(channel).then(resolve, reject);
      });
      return await connection.close();
    } catch (error) {
      console.log("Trying again after", error.code ?? error.message);
      await sleep(3000);
      connection?.close().catch(() => {}); // it may be closed already
    }
  }
}

/** Does nothing if the channel has closed meanwhile. The message will then come again. */
export function acknowledge(channel, message) {
  try {
    channel.ack(message);
  } catch (error) {
    if (error.name !== "IllegalOperationError") throw error;
  }
}

export async function render(_shot) {
  await sleep(5000);
}
