// Whole commands, with the start of Node and of the browser.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { startBrokerProcess } from "../tests/admin/broker-process";
import { Scratch, warren } from "../tests/support/site";
import { medianOf, millisecondsFor, type Figure } from "./figure";
import { nativeInterpreter } from "./native";

const BURSTS = {
  python: (count: number, url: string) => `import pika
channel = pika.BlockingConnection(pika.URLParameters("${url}")).channel()
channel.queue_declare("burst", durable=True)
for n in range(${count}): channel.basic_publish("", "burst", str(n))
for method, _, body in channel.consume("burst"):
    channel.basic_ack(method.delivery_tag)
    if int(body) == ${count} - 1: break`,
  node: (count: number, url: string) => `import amqp from "amqplib";
const connection = await amqp.connect("${url}");
const channel = await connection.createChannel();
await channel.assertQueue("burst");
for (let n = 0; n < ${count}; n++) channel.sendToQueue("burst", Buffer.from(String(n)));
await channel.consume("burst", (message) => {
  channel.ack(message);
  if (Number(message.content) === ${count} - 1) channel.close().then(() => connection.close());
});`,
};

type Runtime = keyof typeof BURSTS;

const PRINTS = {
  python: 'for n in range(200_000): print("x" * 72, n)',
  node: 'for (let n = 0; n < 200_000; n++) console.log("x".repeat(72), n);',
};
const MOST_TIMES_NATIVE = { python: 1.4, node: 1 };

async function secondsFor(...args: string[]): Promise<number> {
  const milliseconds = await millisecondsFor(async () => {
    const { code, stdout, stderr } = await warren(args);
    if (code !== 0) throw new Error(stdout + stderr);
  });
  return milliseconds / 1000;
}

async function nativeBurstSeconds(runtime: Runtime): Promise<number> {
  const { command, env, inline } = nativeInterpreter(runtime);
  const broker = await startBrokerProcess();
  const run = (): unknown => promisify(execFile)(command, [inline, BURSTS[runtime](100_000, broker.url)], { env });
  return (await millisecondsFor(run).finally(() => broker.stop())) / 1000;
}

function secondsToRun(runtime: Runtime, source: string): Promise<number> {
  const folder = new Scratch().write({ main: source });
  return secondsFor("run", "--dir", folder.dir, `${runtime} main > /dev/null`).finally(() => folder[Symbol.dispose]());
}

async function measureRuntime(runtime: Runtime): Promise<Figure[]> {
  const burst = (count: number): Promise<number> => secondsToRun(runtime, BURSTS[runtime](count, "amqp://localhost"));
  const one = await medianOf(3, () => burst(1));
  const [small, large] = [(await burst(10_000)) - one, (await burst(100_000)) - one];
  const printing = (await secondsToRun(runtime, PRINTS[runtime])) - one;
  const native = await nativeBurstSeconds(runtime);
  const ratio = MOST_TIMES_NATIVE[runtime];
  const timed = (work: string, value: number): Figure => ({
    work: `warren run, ${runtime}: ${work}`,
    value,
    unit: "s",
  });
  return [
    timed("one message, published and acknowledged", one),
    timed("10,000 messages, beyond that", small),
    {
      ...timed("100,000 messages, beyond that", large),
      baseline: { name: "native", value: native },
      target: { text: `${ratio}× native`, met: large <= ratio * native },
    },
    { ...timed("printing 16 MB, beyond that", printing), target: { text: "2 s", met: printing <= 2 } },
  ];
}

export async function measure(): Promise<Figure[]> {
  return [...(await measureRuntime("python")), ...(await measureRuntime("node"))];
}
