import { setTimeout as sleep } from "node:timers/promises";
import amqp from "amqplib";

const URL = "amqp://localhost";

export async function keepConnected(work) {
  const connection = await amqp.connect(URL);
  await work(connection);
  await connection.close();
}
