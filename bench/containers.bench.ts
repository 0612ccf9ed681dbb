// A compose project on the virtual clock, in a page whose runtime is loaded and has one spare worker.

import { HeadlessBrowser } from "../cli/headless";
import { medianOf, millisecondsFor, type Figure } from "./figure";

const SERVICES = 10;
const TARGET_MS = 3000;
const ROUNDS = 3;

const service = (number: number): string => `  service${number}:
    build: .
    depends_on: { rabbitmq: { condition: service_healthy } }
`;

const FILES = {
  "compose.yaml": `services:
  rabbitmq:
    image: rabbitmq:4.2-management
    healthcheck: { test: rabbitmq-diagnostics -q check_port_connectivity, interval: 5s }
${Array.from({ length: SERVICES }, (_, index) => service(index + 1)).join("")}`,
  Dockerfile:
    'FROM python:3.14-slim\nWORKDIR /app\nRUN pip install pika\nCOPY main.py .\nCMD ["python", "-u", "main.py"]',
  "main.py": `import pika
channel = pika.BlockingConnection(pika.ConnectionParameters("rabbitmq")).channel()
channel.queue_declare("jobs", durable=True)
channel.basic_consume("jobs", print)
print("consuming")
channel.start_consuming()`,
};

async function bringUp(): Promise<number> {
  const browser = await HeadlessBrowser.launch();
  try {
    const sandbox = await browser.openSandbox();
    await sandbox.page.evaluate(() => window.sandbox.warm("python"));
    return await millisecondsFor(async () => {
      const commands = ["docker compose up -d --wait && docker compose logs | grep -c consuming"];
      const [terminal] = (await sandbox.run({ files: FILES, commands, untilSeconds: 60, seed: 1 })).terminals;
      if (Number(terminal!.stdout) !== SERVICES) throw new Error(`Not all services came up:\n${terminal!.stderr}`);
    });
  } finally {
    await browser.close();
  }
}

export async function measure(): Promise<Figure[]> {
  const value = await medianOf(ROUNDS, bringUp);
  const target = { text: `at most ${TARGET_MS} ms`, met: value <= TARGET_MS };
  return [
    { work: `A broker and ${SERVICES} Python services are built, started and consuming`, value, unit: "ms", target },
  ];
}
