import amqp from "amqplib";
import pidusage from "pidusage";
import { expect, onTestFinished, test } from "vitest";
import { startBrokerProcess } from "../admin/broker-process";

const MiB = 2 ** 20;

test("a backlog of large messages arrives whole, and its memory goes back to the system", async () => {
  const broker = await startBrokerProcess();
  const connection = await amqp.connect(broker.url, { noDelay: true });
  onTestFinished(async () => {
    pidusage.clear();
    await connection.close();
    await broker.stop();
  });
  const resident = async () => (await pidusage(broker.pid)).memory;
  const bodyOf = (index: number) => Buffer.alloc(MiB / 4, `${index},`);
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue("backlog");
  for (let index = 0; index < 1200; index++) {
    if (!channel.sendToQueue("backlog", bodyOf(index))) await channel.waitForConfirms();
  }
  await channel.waitForConfirms();
  const full = await resident();

  for (let index = 0; index < 1200; index++) {
    const message = await channel.get("backlog", { noAck: true });
    expect(message && message.content.equals(bodyOf(index))).toBe(true);
  }
  await expect.poll(resident, { timeout: 30_000, interval: 250 }).toBeLessThan(full - 200 * MiB);
});
