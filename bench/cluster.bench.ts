// `warren broker --nodes 3` beside three real nodes on this machine, and eight nodes in the page. It needs Linux.

import amqp from "amqplib";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { browserLaunchOptions } from "../cli/find-browser";
import { startBrokerProcess } from "../tests/admin/broker-process";
import { startRabbitCluster } from "../tests/support/rabbitmq-cluster";
import { deliveriesPerSecond, type Flow } from "./broker-workloads";
import { compared, residentMiB } from "./compare";
import { type Figure, median, medianOf } from "./figure";
import { openPicturePage } from "./picture/open-page";
import { READ_FRAMES, sendTraffic, WATCH_FRAMES } from "./picture/traffic";

interface Cluster {
  urls: string[];
  processes: { pid: number; stop(): Promise<unknown> }[];
}

const ROUNDS = 3;
const PAGE_NODES = 8;
const STEADY_RATE = 18_500;
const FLOWS: Record<string, Flow> = {
  "Confirmed quorum messages, 100 at a time": { messages: 20_000, confirmWindow: 100, quorum: true },
  "Confirmed quorum messages, one at a time": { messages: 2000, confirmWindow: 1, quorum: true },
};

// Each node has a quorum queue and its producer, and the next node has the consumer. It is given a count and a rate.
const TRAFFIC = `
const amqp = require("amqplib");
const { once } = require("events");
const [each, perSecond] = process.argv.slice(2).map((all) => all / ${PAGE_NODES});
async function prepare(_, index) {
  const queue = "orders" + index;
  const connections = await Promise.all([index, index + 1].map((n) => amqp.connect("amqp://localhost:" + (5672 + n % ${PAGE_NODES}))));
  const [out, back] = await Promise.all(connections.map((connection) => connection.createChannel()));
  await out.assertQueue(queue, { arguments: { "x-queue-type": "quorum" } });
  await back.prefetch(500);
  let seen = 0, finish;
  const finished = new Promise((resolve) => (finish = resolve));
  await back.consume(queue, (message) => { back.ack(message); if (++seen === each) finish(); });
  return async () => {
    const start = performance.now();
    for (let n = 0; n < each; n++) {
      const earlyMs = start + (n / perSecond) * 1000 - performance.now();
      if (earlyMs > 20) await new Promise((resolve) => setTimeout(resolve, earlyMs));
      if (!out.sendToQueue(queue, Buffer.alloc(100))) await once(out, "drain");
    }
    await finished;
    await back.close();
    await Promise.all(connections.map((connection) => connection.close()));
  };
}
Promise.all(Array.from({ length: ${PAGE_NODES} }, prepare)).then(async (flows) => {
  const start = performance.now();
  await Promise.all(flows.map((flow) => flow()));
  console.log("rate", Math.round(each * ${PAGE_NODES} / ((performance.now() - start) / 1000)), "end");
});
`;

async function startSimulated(): Promise<Cluster> {
  const broker = await startBrokerProcess(["--nodes", "3"]);
  return { urls: [0, 1, 2].map((index) => `amqp://127.0.0.1:${broker.port + index}`), processes: [broker] };
}

async function startReal(): Promise<Cluster> {
  const nodes = await startRabbitCluster(3);
  return { urls: nodes.map(({ url }) => url), processes: nodes };
}

async function besideRealNodes(): Promise<Figure[]> {
  const clusters: Cluster[] = [];
  try {
    const readyMs: number[] = [];
    for (const start of [startSimulated, startReal]) {
      const began = performance.now();
      clusters.push(await start());
      const connections = await Promise.all(clusters.at(-1)!.urls.map((url) => amqp.connect(url, { noDelay: true })));
      readyMs.push(performance.now() - began);
      await Promise.all(connections.map((connection) => connection.close()));
    }
    // RabbitMQ gives back some of the memory that it started with.
    await sleep(10_000);
    const memory = clusters.map(({ processes }) => processes.reduce((sum, each) => sum + residentMiB(each), 0));
    const figures = [
      compared("Three nodes: start until each takes a connection", "ms", readyMs, 50),
      compared("Three nodes: idle memory", "MiB", memory, 5),
    ];
    for (const [work, flow] of Object.entries(FLOWS)) {
      const rates = clusters.map((): number[] => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, { urls }] of clusters.entries())
          rates[index]!.push(await deliveriesPerSecond(urls[0]!, flow));
      }
      figures.push(compared(work, "msg/s", rates.map(median), 2));
    }
    return figures;
  } finally {
    await Promise.all(clusters.flatMap(({ processes }) => processes.map((each) => each.stop())));
  }
}

function carried(work: string, value: number): Figure {
  return { work, value, unit: "msg/s", target: { text: "18,000 or more", met: value >= 18_000 } };
}

async function inThePage(): Promise<Figure[]> {
  await using browser = await chromium.launch(browserLaunchOptions());
  const page = await openPicturePage(browser, PAGE_NODES);
  await page.evaluate((text) => picture.machine.updateFiles({ "traffic.js": text }), TRAFFIC);
  const fullRate = await medianOf(ROUNDS, () => sendTraffic(page, 48_000, Infinity));
  await page.evaluate(WATCH_FRAMES);
  const rate = await sendTraffic(page, 160_000, STEADY_RATE);
  const [frames] = await page.evaluate<[number, number]>(READ_FRAMES);
  const work = "Eight nodes in the page, a quorum queue on each, 100 bytes, acked, picture on";
  return [
    carried(`${work}, flat out`, fullRate),
    carried(`The same, sent at a steady ${STEADY_RATE.toLocaleString("en")} a second`, rate),
    {
      work: "Meanwhile",
      value: frames,
      unit: "frames/s",
      target: { text: "60, to the nearest 5", met: frames >= 57.5 },
    },
  ];
}

export async function measure(): Promise<Figure[]> {
  return [...(await inThePage()), ...(await besideRealNodes())];
}
