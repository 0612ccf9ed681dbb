import amqp from "amqplib";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { spawnBroker, startBrokerProcess } from "../admin/broker-process";

const WARREN = path.resolve(import.meta.dirname, "../../bin/warren.js");
const folder = mkdtempSync(path.join(tmpdir(), "warren-ctl-"));
const env = { WARREN_CACHE: folder };
let broker: Awaited<ReturnType<typeof startBrokerProcess>>;

beforeAll(async () => void (broker = await startBrokerProcess(["--nodes", "3", "--rabbitmq", "4.3"], env)));
afterAll(() => broker.stop());

function ctl(...args: string[]) {
  return new Promise<{ stdout: string; stderr: string; exitCode: unknown }>((resolve) =>
    execFile(process.execPath, [WARREN, "ctl", ...args], { env, cwd: folder }, (error, stdout, stderr) =>
      resolve({ stdout, stderr, exitCode: error?.code ?? 0 }),
    ),
  );
}

async function open(index: number) {
  const connection = await amqp.connect(`amqp://127.0.0.1:${broker.port + index}`);
  connection.on("error", () => {});
  return connection.createConfirmChannel();
}

test("nodes listen on consecutive ports, and `warren ctl` finds the broker and kills one", async () => {
  const [first, third] = [await open(0), await open(2)];
  expect(third.connection.serverProperties.version).toBe("4.3.5");
  await first.assertQueue("orders", { durable: true, arguments: { "x-queue-type": "quorum" } });
  expect(await ctl("kill", "node1")).toEqual({ stdout: "", stderr: "", exitCode: 0 });
  await expect(open(0)).rejects.toThrow("ECONNREFUSED");
  third.sendToQueue("orders", Buffer.from("a"));
  await third.waitForConfirms();

  const listed = await ctl("-n", "node2", "list_queues", "-s", "name", "leader", "messages");
  expect(listed.stdout).toBe("orders\trabbit@node2\t1\n");
  expect(await ctl("rabbitmq-queues", "-n", "rabbit@node3", "check_if_node_is_quorum_critical")).toMatchObject({
    exitCode: 69,
  });
  await ctl("start", "node1");
  expect((await (await open(0)).checkQueue("orders")).messageCount).toBe(1);
});

test("definitions are written and read on the caller's side", async () => {
  await ctl("export_definitions", "all.json");
  expect(JSON.parse(readFileSync(path.join(folder, "all.json"), "utf8")).original_cluster_name).toBe("rabbit@node1");
  expect(await ctl("import_definitions", "all.json")).toMatchObject({ stderr: "", exitCode: 0 });
});

test("a wrong number of nodes is refused", async () => {
  expect((await spawnBroker(["--nodes", "10"]).ended).stderr).toContain("from 1 to 9");
});
