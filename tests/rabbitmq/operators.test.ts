import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATOR_PLUGINS, OPERATORS_TRANSCRIPT, playOperators, type Operated } from "../admin/operators";
import { startRabbitMq } from "../support/rabbitmq";

const folder = mkdtempSync(path.join(tmpdir(), "warren-operators-"));
let real: Operated;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

beforeAll(async () => {
  const metricsPort = await freePort();
  const config = [
    "collect_statistics_interval = 500",
    "prometheus.tcp.ip = 127.0.0.1",
    `prometheus.tcp.port = ${metricsPort}`,
  ];
  const node = await startRabbitMq({ management: true, plugins: OPERATOR_PLUGINS, config });
  // The management plugin serves version 1 of the tool.
  const tool = path.join(folder, "rabbitmqadmin");
  writeFileSync(tool, await (await fetch(`${node.managementUrl}/cli/rabbitmqadmin`)).text());
  real = {
    ...node,
    metrics: async (address) => (await fetch(`http://127.0.0.1:${metricsPort}${address}`)).text(),
    rabbitmqadmin: (...args) =>
      new Promise((resolve) => {
        const address = ["-H", "127.0.0.1", "-P", new URL(node.managementUrl).port];
        const child = execFile("python3", [tool, ...address, ...args], (_error, stdout, stderr) =>
          resolve({ stdout, stderr, exitCode: child.exitCode ?? 1 }),
        );
      }),
  };
}, 300_000);

afterAll(async () => {
  await real?.stop();
  rmSync(folder, { recursive: true });
});

// tests/admin holds the simulator to the same transcript.
test("the operators' transcript is what RabbitMQ answers", { timeout: 900_000 }, async () => {
  await expect(await playOperators(real)).toMatchFileSnapshot(OPERATORS_TRANSCRIPT);
});
