// `warren broker`, as built and with its default settings, beside a real RabbitMQ. Reads /proc, so it needs Linux.

import amqp from "amqplib";
import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { startBrokerProcess } from "../tests/admin/broker-process";
import { startRabbitMq } from "../tests/support/rabbitmq";
import { connectionsPerSecond, deliveriesPerSecond, type Flow } from "./broker-workloads";
import { compared, residentMiB } from "./compare";
import { median, type Figure } from "./figure";

interface Server {
  url: string;
  pid: number;
  stop(): Promise<unknown>;
}

interface Workload {
  work: string;
  unit: string;
  operations: number;
  run(url: string): Promise<number>;
}

const ROUNDS = 3;
const MICROSECONDS_PER_TICK = 10_000;

function flow(work: string, shape: Flow): Workload {
  const operations = shape.messages * (shape.queues ?? 1);
  return { work, unit: "msg/s", operations, run: (url) => deliveriesPerSecond(url, shape) };
}

const WORKLOADS: Workload[] = [
  flow("16-byte messages, each acked", { messages: 100_000 }),
  flow("Confirms, 100 at a time", { messages: 50_000, confirmWindow: 100 }),
  flow("5,000 confirms, one at a time", { messages: 5000, confirmWindow: 1 }),
  flow("50,000 confirms, one at a time", { messages: 50_000, confirmWindow: 1 }),
  flow("Fanout to 100 queues", { messages: 1000, queues: 100 }),
  flow("5,000 bodies of 64 kB", { messages: 5000, bodyBytes: 65_536 }),
  flow("50,000 bodies of 64 kB", { messages: 50_000, bodyBytes: 65_536 }),
  { work: "500 connections", unit: "connections/s", operations: 500, run: (url) => connectionsPerSecond(url, 500) },
];

function cpuMicroseconds({ pid }: Server): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11);
  return (Number(user) + Number(system)) * MICROSECONDS_PER_TICK;
}

/** The brokers take turns, so that a noisy moment does not fall on one alone. */
async function race(servers: Server[], workload: Workload): Promise<Figure[]> {
  const rates = servers.map((): number[] => []);
  const clientBusy = servers.map((): number[] => []);
  const cpuBefore = servers.map(cpuMicroseconds);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, { url }] of servers.entries()) {
      const before = performance.eventLoopUtilization();
      rates[i]!.push(await workload.run(url));
      clientBusy[i]!.push(performance.eventLoopUtilization(before).utilization * 100);
    }
  }
  const cpu = servers.map((server, i) => (cpuMicroseconds(server) - cpuBefore[i]!) / (ROUNDS * workload.operations));
  return [
    compared(workload.work, workload.unit, rates.map(median), 2),
    compared(`${workload.work}: the broker's CPU time for each`, "µs", cpu),
    compared(`${workload.work}: the client is busy`, "%", clientBusy.map(median)),
  ];
}

export async function measure(): Promise<Figure[]> {
  const servers: Server[] = [];
  try {
    const startMs: number[] = [];
    for (const start of [startBrokerProcess, startRabbitMq]) {
      const began = performance.now();
      servers.push(await start());
      const connection = await amqp.connect(servers.at(-1)!.url, { noDelay: true });
      startMs.push(performance.now() - began);
      await connection.close();
    }
    // RabbitMQ gives back some of the memory that it started with.
    await sleep(10_000);
    const figures = [
      compared("Start until the first connection", "ms", startMs, 20),
      compared("Idle memory", "MiB", servers.map(residentMiB), 2),
    ];
    for (const { url } of servers) await deliveriesPerSecond(url, { messages: 10_000 });
    for (const workload of WORKLOADS) figures.push(...(await race(servers, workload)));
    return figures;
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}
