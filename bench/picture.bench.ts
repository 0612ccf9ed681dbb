import { chromium, type Page } from "playwright-core";
import { browserLaunchOptions } from "../cli/find-browser";
import { Broker } from "../sandbox/broker/broker";
import type { LogEvent } from "../sandbox/events/log-event";
import { Random } from "../sandbox/time/random";
import { VirtualClock } from "../sandbox/time/virtual-clock";
import { medianOf, type Figure } from "./figure";
import { openPicturePage } from "./picture/open-page";
import { READ_FRAMES, sendTraffic, WATCH_FRAMES } from "./picture/traffic";

const BURST = 10_000;
const HOUR_RATE = 100;

// Publishes argv[2] messages and consumes and acknowledges argv[3] of them. Prints the rate.
const TRAFFIC = `
const amqp = require("amqplib");
const { once } = require("events");
const [sent, taken] = process.argv.slice(2).map(Number);
(async () => {
  const [producer, consumer] = [await amqp.connect("amqp://localhost"), await amqp.connect("amqp://localhost")];
  const [out, back] = [await producer.createChannel(), await consumer.createChannel()];
  await out.assertQueue("burst", { durable: true });
  await out.purgeQueue("burst");
  await back.prefetch(500);
  let seen = 0, finish;
  const finished = new Promise((resolve) => (finish = resolve));
  await back.consume("burst", (message) => {
    if (++seen <= taken) back.ack(message);
    if (seen === taken) finish();
  });
  const start = performance.now();
  for (let n = 0; n < sent; n++) if (!out.sendToQueue("burst", Buffer.alloc(100))) await once(out, "drain");
  await finished;
  console.log("rate", Math.round(taken / ((performance.now() - start) / 1000)), "end");
  await out.close(); await back.close(); await producer.close(); await consumer.close();
})();
`;

async function measureBurst(page: Page): Promise<Figure[]> {
  const left = 1_234;
  await page.evaluate(WATCH_FRAMES);
  await sendTraffic(page, BURST, BURST - left);
  await page.locator('[data-queue="burst"] [data-count="ready"]').getByText(String(left), { exact: true }).waitFor();
  const [perSecond, longestMs] = await page.evaluate<[number, number]>(READ_FRAMES);
  return [
    {
      work: "A burst of 10,000 messages, ending with exact counts",
      value: perSecond,
      unit: "frames/s",
      target: { text: "60, to the nearest 5", met: perSecond >= 57.5 },
    },
    {
      work: "Its longest main-thread task over 50 ms (0 if none)",
      value: longestMs,
      unit: "ms",
      target: { text: "none", met: longestMs === 0 },
    },
  ];
}

async function measureThroughput(page: Page): Promise<Figure> {
  const value = await medianOf(3, () => sendTraffic(page, 50_000, 50_000));
  const target = { text: "18,000 or more", met: value >= 18_000 };
  return {
    work: "amqplib producer to consumer in the page, 100 bytes, acked, picture on",
    value,
    unit: "msg/s",
    target,
  };
}

function newBroker(): { broker: Broker; clock: VirtualClock } {
  const clock = new VirtualClock();
  return { broker: new Broker({ clock, random: new Random(1) }), clock };
}

async function measureLayout(page: Page): Promise<Figure> {
  const { broker } = newBroker();
  const empty = broker.snapshot();
  const vhost = broker.vhost("/");
  for (let n = 0; n < 10; n++) vhost.declareExchange({ name: `events-${n}`, type: "topic" });
  for (let n = 0; n < 300; n++) {
    const { name } = vhost.declareQueue({ name: `service-${n % 100}`, durable: true });
    vhost.bind({
      exchange: `events-${(n * 7 + Math.floor(n / 100)) % 10}`,
      to: { kind: "queue", name },
      key: `k${n}.*`,
    });
  }
  const value = await medianOf(5, async () => {
    await inject(page, empty);
    await page.locator("[data-queue]").first().waitFor({ state: "detached" });
    return page.evaluate(async (json) => {
      const start = performance.now();
      picture.inject(JSON.parse(json) as LogEvent[]);
      while (document.querySelectorAll("[data-queue]").length < 100) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    }, JSON.stringify(broker.snapshot()));
  });
  return {
    work: "100 queues and 300 bindings, from events to paint",
    value,
    unit: "ms",
    target: { text: "under 200", met: value < 200 },
  };
}

function inject(page: Page, events: LogEvent[]): Promise<void> {
  return page.evaluate(async (json) => {
    picture.inject(JSON.parse(json) as LogEvent[]);
    await new Promise(requestAnimationFrame);
  }, JSON.stringify(events));
}

/** The hour passes on a virtual clock, so the page gets its events far faster than it would. */
async function measureHour(page: Page): Promise<Figure> {
  const { broker, clock } = newBroker();
  const vhost = broker.vhost("/");
  vhost.declareQueue({ name: "steady", durable: true });
  const log: LogEvent[] = broker.snapshot();
  broker.subscribe((event) => log.push(event));
  const devtools = await page.context().newCDPSession(page);
  const heapBytes: number[] = [];

  for (let second = 1; second <= 3_600; second++) {
    for (let n = 0; n < HOUR_RATE; n++) {
      vhost.publish({ exchange: "", routingKey: "steady", body: new TextEncoder().encode(`reading ${second}.${n}`) });
      vhost.get("steady", { mode: "ack" });
      clock.advance(1000 / HOUR_RATE);
    }
    if (second % 10 === 0) await inject(page, log.splice(0));
    if (second === 600 || second === 3_600) {
      await devtools.send("HeapProfiler.collectGarbage");
      heapBytes.push((await devtools.send("Runtime.getHeapUsage")).usedSize);
    }
  }
  const value = (heapBytes[1]! - heapBytes[0]!) / 1e6;
  const work = `The page's heap growth from minute 10 to 60 at ${HOUR_RATE} msg/s (a compressed hour)`;
  return { work, value, unit: "MB", target: { text: "flat: under 2", met: value < 2 } };
}

export async function measure(): Promise<Figure[]> {
  const browser = await chromium.launch(browserLaunchOptions());
  try {
    const page = await openPicturePage(browser);
    await page.evaluate((text) => picture.machine.updateFiles({ "traffic.js": text }), TRAFFIC);
    await sendTraffic(page, 1, 1);
    return [
      ...(await measureBurst(page)),
      await measureThroughput(page),
      await measureLayout(page),
      await measureHour(page),
    ];
  } finally {
    await browser.close();
  }
}
