// Each client begins on node 1, which also leads its queue. That node goes, and the library recovers by itself.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import path from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startBrokerProcess } from "../admin/broker-process";
import { nativePython } from "../support/native";
import { startRabbitCluster } from "../support/rabbitmq-cluster";

interface Cluster {
  ports: number[];
  onFirst(command: string): Promise<unknown>;
  killFirst(): unknown;
}

const EXPECTED = "ready\nrecovered\n[1, 2, 3, 4, 5, 6]\n";
const WARREN = path.resolve(import.meta.dirname, "../../bin/warren.js");
const JARS = ["amqp-client", "slf4j-api", "slf4j-nop"].map((name) => `/usr/share/java/${name}.jar`).join(":");
const python = nativePython(["aio-pika==10.2.1"]);

async function simulated(): Promise<Cluster> {
  const broker = await startBrokerProcess(["--nodes", "3"]);
  onTestFinished(() => broker.stop().then(() => {}));
  const ctl = (...args: string[]) =>
    promisify(execFile)(process.execPath, [WARREN, "ctl", "--ui-port", String(broker.uiPort), ...args]);
  return { ports: [0, 1, 2].map((index) => broker.port + index), onFirst: ctl, killFirst: () => ctl("kill", "node1") };
}

async function real(): Promise<Cluster> {
  const nodes = await startRabbitCluster(3);
  onTestFinished(() => Promise.all(nodes.map((node) => node.stop())).then(() => {}));
  return {
    ports: nodes.map(({ port }) => port),
    onFirst: (command) => nodes[0]!.rabbitmqctl(command),
    killFirst: () => process.kill(nodes[0]!.pid, "SIGKILL"),
  };
}

/** aio-pika takes one address, so it gets one that leads to the first node that answers. */
async function frontOf(ports: number[]) {
  const forward = (client: Socket, [port, ...others]: number[]) => {
    if (port === undefined) return void client.destroy();
    const node = connect(port, "127.0.0.1").once("error", () => forward(client, others));
    node.once("connect", () => {
      node.removeAllListeners("error").on("error", () => client.destroy());
      client
        .on("error", () => node.destroy())
        .pipe(node)
        .pipe(client);
    });
  };
  const server = createServer((client) => forward(client, ports)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

function start(command: string, args: (string | number)[]) {
  const options = { cwd: path.join(import.meta.dirname, "clients"), env: python.env, timeout: 240_000 };
  const child = spawn(command, args.map(String), options);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) child[stream].on("data", (text) => (output[stream] += text));
  const ended = once(child, "close").then(([status]) => output.stdout + (status === 0 ? "" : output.stderr));
  return { ready: Promise.race([once(child.stdout, "data"), ended]), ended };
}

async function outputsAround({ ports }: Cluster, name: string, fault: () => unknown) {
  const clients = [
    start("java", ["-cp", JARS, "Recovering.java", `java-${name}`, ...ports]),
    start("ruby", ["recovering.rb", `bunny-${name}`, ...ports]),
    start(python.command, ["recovering.py", `aio-pika-${name}`, await frontOf(ports)]),
  ];
  await Promise.all(clients.map(({ ready }) => ready));
  await fault();
  const [java, bunny, aioPika] = await Promise.all(clients.map(({ ended }) => ended));
  return { java, bunny, aioPika };
}

test.each([
  ["warren broker --nodes 3", simulated],
  ["three real nodes", real],
])("the Java client, Bunny and aio-pika recover on %s", { timeout: 900_000 }, async (_, startCluster) => {
  const cluster = await startCluster();
  const all = { java: EXPECTED, bunny: EXPECTED, aioPika: EXPECTED };
  expect(await outputsAround(cluster, "stopped", () => cluster.onFirst("stop_app"))).toEqual(all);
  await cluster.onFirst("start_app");
  expect(await outputsAround(cluster, "killed", () => cluster.killFirst())).toEqual(all);
});
