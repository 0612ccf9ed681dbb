// `warren broker` beside a real RabbitMQ under PerfTest, which is quicker than any client in Node. It needs Linux and Maven.

import amqp from "amqplib";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { startBrokerProcess } from "../tests/admin/broker-process";
import { startRabbitMq } from "../tests/support/rabbitmq";
import { compared, residentMiB } from "./compare";
import type { Figure } from "./figure";
import { fetchPerfTest, underLoad } from "./perf-test";

const LOADS = [
  { work: "Automatic acks", options: "-a" },
  { work: "An ack for each", options: "-q 300", hasWaitTarget: true },
  { work: "Two and two, confirmed, 1 kB", options: "-x 2 -y 2 -q 300 -c 200 -s 1000", hasWaitTarget: true },
  { work: "Persistent, confirmed, 1 kB", options: "-f persistent -q 300 -c 200 -s 1000" },
  { work: "A quorum queue, confirmed, 1 kB", options: "-qq -u orders -q 300 -c 200 -s 1000" },
];
const BACKLOGS = [
  { messages: 1000, bytes: 1_000_000 },
  { messages: 16_000, bytes: 62_500 },
];
const NEAR_IDLE = { times: 2, withinSeconds: 30 };

async function rates(): Promise<Figure[]> {
  const servers: { url: string; stop(): Promise<unknown> }[] = [];
  try {
    for (const start of [startBrokerProcess, startRabbitMq]) servers.push(await start());
    const figures: Figure[] = [];
    for (const { work, options, hasWaitTarget } of LOADS) {
      const [ours, real] = [await underLoad(servers[0]!.url, options), await underLoad(servers[1]!.url, options)];
      const wait = compared("Its median wait", "ms", [ours.waitMs, real.waitMs]);
      if (hasWaitTarget) wait.target = { text: "no longer", met: ours.waitMs <= real.waitMs };
      figures.push(compared(`${work}: \`${options}\``, "msg/s", [ours.rate, real.rate], 2), wait);
    }
    return figures;
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

async function memoryAfter({ messages, bytes }: (typeof BACKLOGS)[number]): Promise<Figure> {
  const broker = await startBrokerProcess();
  try {
    const idle = residentMiB(broker);
    const connection = await amqp.connect(broker.url);
    const channel = await connection.createConfirmChannel();
    await channel.assertQueue("backlog");
    const body = Buffer.alloc(bytes, "x");
    for (let sent = 0; sent < messages; sent++) if (!channel.sendToQueue("backlog", body)) await once(channel, "drain");
    await channel.waitForConfirms();
    const full = residentMiB(broker);
    let left = messages;
    await new Promise<void>((done) => void channel.consume("backlog", () => --left === 0 && done(), { noAck: true }));
    await connection.close();
    const isNearIdle = (): boolean => residentMiB(broker) <= idle * NEAR_IDLE.times;
    let seconds = 0;
    for (; seconds < NEAR_IDLE.withinSeconds && !isNearIdle(); seconds++) await sleep(1000);
    const backlog = `${messages.toLocaleString("en")} messages of ${bytes / 1000} kB`;
    return {
      work: `Memory ${seconds} s after ${backlog} are drained, which took ${Math.round(full)} MiB`,
      value: residentMiB(broker),
      unit: "MiB",
      baseline: { name: "idle", value: idle },
      target: { text: `within ${NEAR_IDLE.times}× in ${NEAR_IDLE.withinSeconds} s`, met: isNearIdle() },
    };
  } finally {
    await broker.stop();
  }
}

export async function measure(): Promise<Figure[]> {
  await fetchPerfTest();
  const figures = await rates();
  for (const backlog of BACKLOGS) figures.push(await memoryAfter(backlog));
  return figures;
}
