// Each feature of the machine at a usual size and at ten times it, on the virtual clock. WORK names fewer.

import { HeadlessBrowser, type HeadlessSandbox } from "../cli/headless";
import { millisecondsFor, type Figure } from "./figure";

interface Workload {
  /** Follows the size. */
  what: string;
  usual: number;
  /** `main.sh` is run, and must succeed. */
  files(size: number): Record<string, string>;
}

const python = (source: string, before = ""): Record<string, string> => ({
  "main.py": source,
  "main.sh": `${before}\npython main.py`,
});
const node = (source: string): Record<string, string> => ({ "main.cjs": source, "main.sh": "node main.cjs" });
const CHANNEL = "import pika\nchannel = pika.BlockingConnection().channel()\n";

function clusterOf(nodes: number): Record<string, string> {
  const names = Array.from({ length: nodes }, (_, index) => `node${index + 1}`);
  const service = (name: string, index: number): [string, object] => [
    name,
    {
      image: "rabbitmq:4.2",
      hostname: name,
      ports: [`${6001 + index}:5672`],
      environment: { RABBITMQ_ERLANG_COOKIE: "shared" },
      volumes: ["./rabbitmq.conf:/etc/rabbitmq/rabbitmq.conf"],
    },
  ];
  const peers = names.map((name, index) => `cluster_formation.classic_config.nodes.${index + 1} = rabbit@${name}\n`);
  return {
    "compose.yaml": JSON.stringify({ services: Object.fromEntries(names.map(service)) }),
    "rabbitmq.conf": peers.join(""),
  };
}

const WORKLOADS: Workload[] = [
  {
    what: "threads that each sleep and publish",
    usual: 20,
    files: (size) =>
      python(`import pika, threading, time
def work():
    time.sleep(1)
    with pika.BlockingConnection() as connection: connection.channel().basic_publish("", "q", "x")
for thread in [threading.Thread(target=work) for _ in range(${size})]: thread.start()`),
  },
  {
    what: "tasks through a pool of four threads",
    usual: 1000,
    files: (size) =>
      python(`from concurrent.futures import ThreadPoolExecutor\nsum(ThreadPoolExecutor(4).map(abs, range(${size})))`),
  },
  {
    what: "child processes of Python's, one after another",
    usual: 10,
    files: (size) =>
      python(`import subprocess\nfor _ in range(${size}): subprocess.run(["python", "-c", "1"], check=True)`),
  },
  {
    what: "files that Python writes and lists",
    usual: 500,
    files: (size) =>
      python(
        `import os, pathlib\nfor n in range(${size}): pathlib.Path(f"f{n}").write_text("x")\nassert len(os.listdir()) > ${size}`,
      ),
  },
  {
    what: "lines that Node appends, with a pause after each",
    usual: 500,
    files: (size) =>
      node(
        `let n = 0; const timer = setInterval(() => { require("fs").appendFileSync("log", "x".repeat(200)); if (++n === ${size}) clearInterval(timer); }, 10);`,
      ),
  },
  {
    what: "requests to a server of Node's",
    usual: 200,
    files: (size) =>
      node(`const server = require("http").createServer((_, response) => response.end("ok")).listen(3000, async () => {
  for (let n = 0; n < ${size}; n++) await (await fetch("http://localhost:3000")).text();
  process.exit();
});`),
  },
  {
    what: "programs started beside 500 files",
    usual: 10,
    files: (size) => ({
      ...Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`data/${index}.txt`, "x".repeat(2000)])),
      "main.sh": `for n in $(seq ${size}); do node -e 1; done`,
    }),
  },
  {
    what: "containers that start, log and stop",
    usual: 3,
    files: (size) => ({
      "compose.yaml": "services: { job: { image: alpine, command: sh -c 'while true; do date; sleep 1; done' } }",
      "main.sh": `docker compose up -d --scale job=${size}; sleep 60; docker compose logs | wc -l; docker compose down`,
    }),
  },
  {
    what: "quorum queues on five nodes, of which one is killed",
    usual: 100,
    files: (size) => ({
      ...clusterOf(5),
      ...python(
        `import pika, os
channel = pika.BlockingConnection(pika.ConnectionParameters(port=6001)).channel()
for n in range(${size}):
    channel.queue_declare(f"q{n}", durable=True, arguments={"x-queue-type": "quorum"})
    channel.basic_publish("", f"q{n}", "x")
assert os.system("docker compose kill node1; sleep 10; docker compose exec node2 rabbitmqctl list_queues") == 0`,
        "docker compose up -d; sleep 15",
      ),
    }),
  },
  {
    what: "messages through a shovel",
    usual: 2000,
    files: (size) =>
      python(
        `${CHANNEL}for n in range(${size}): channel.basic_publish("", "from", "x")
while channel.queue_declare("to", passive=True).method.message_count < ${size}: channel.connection.sleep(1)`,
        `rabbitmq-plugins enable rabbitmq_shovel
rabbitmqctl set_parameter shovel s '{"src-uri":"amqp://","src-queue":"from","dest-uri":"amqp://","dest-queue":"to"}'; sleep 1`,
      ),
  },
  {
    what: "queues, listed in the metrics",
    usual: 200,
    files: (size) =>
      python(`${CHANNEL}import os
for n in range(${size}): channel.queue_declare(f"q{n}", durable=True)
assert os.system("curl -sf localhost:15692/metrics/per-object | grep q1") == 0`),
  },
  {
    what: "messages that wait, for the coach to explain",
    usual: 2000,
    files: (size) =>
      python(`${CHANNEL}channel.queue_declare("q", durable=True, arguments={"x-message-ttl": 500, "x-max-length": ${size / 2}})
for n in range(${size}): channel.basic_publish("", "q", "x")
channel.connection.sleep(1)`),
  },
];

function time(sandbox: HeadlessSandbox, workload: Workload, size: number): Promise<number> {
  return millisecondsFor(async () => {
    const request = { files: workload.files(size), commands: ["bash -e main.sh"], untilSeconds: 600, seed: 1 };
    const { exitCode, stderr } = (await sandbox.run(request)).terminals[0]!;
    if (exitCode !== 0) throw new Error(`${size} ${workload.what} ended with ${exitCode}:\n${stderr.slice(-1000)}`);
  });
}

export async function measure(): Promise<Figure[]> {
  const browser = await HeadlessBrowser.launch();
  try {
    const sandbox = await browser.openSandbox();
    const figures: Figure[] = [];
    for (const workload of WORKLOADS.filter(({ what }) => new RegExp(process.env["WORK"] ?? "").test(what))) {
      const { usual, what } = workload;
      // The first run loads the runtime.
      await time(sandbox, workload, usual);
      const [small, large] = [await time(sandbox, workload, usual), await time(sandbox, workload, usual * 10)];
      figures.push({
        work: `${(usual * 10).toLocaleString("en")} ${what}`,
        value: large,
        unit: "ms",
        baseline: { name: usual.toLocaleString("en"), value: small },
        target: { text: "linear (within 20×)", met: large <= small * 20 },
      });
    }
    return figures;
  } finally {
    await browser.close();
  }
}
