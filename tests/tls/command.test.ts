import amqp from "amqplib";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { spawnBroker, startBrokerProcess } from "../admin/broker-process";
import { nativePython } from "../support/native";
import { filesIn, recorded, scratchProject } from "./certificates";

const { folder, bash } = scratchProject();
const at = (name: string) => path.join(folder, name);
const SERVER = ["--tls-cert", at("server.pem"), "--tls-key", at("server.key")];

beforeAll(() => {
  bash("bash make-certificates.sh");
  const names = ["billing", "CN=billing,O=Shop"];
  const users = names.map((name) => ({ name, password: "unused", tags: [] }));
  const permissions = names.map((user) => ({ user, vhost: "/", configure: ".*", write: ".*", read: ".*" }));
  writeFileSync(at("users.json"), JSON.stringify({ users, permissions }));
});

async function start(...options: string[]) {
  const broker = await startBrokerProcess([
    ...SERVER,
    "--tls-ca",
    at("ca.pem"),
    "--definitions",
    at("users.json"),
    ...options,
  ]);
  onTestFinished(() => broker.stop().then(() => {}));
  return { ...broker, urls: broker.output.stdout.match(/amqps:\S+/g)! };
}

test("real pika and amqplib fare as they do with RabbitMQ", async () => {
  const { urls, port } = await start("--tls-login-from", "common_name");
  const cases = [
    "good",
    "external",
    "unknown-user",
    "external-plain",
    "wrong-name",
    "unknown-ca",
    "no-certificate",
    "plain-port",
  ];
  const args = [new URL(urls[0]!).port, String(port), ...cases];
  const run = async (command: string, file: string, env: NodeJS.ProcessEnv) =>
    (await promisify(execFile)(command, [file, ...args], { cwd: folder, env })).stdout;
  const python = nativePython();
  expect(await run(python.command, "clients.py", python.env)).toBe(recorded("pika", cases));
  const NODE_PATH = path.resolve(import.meta.dirname, "../../node_modules");
  expect(await run(process.execPath, "clients.cjs", { NODE_PATH })).toBe(recorded("amqplib", cases));
});

test("each node has a TLS port, and an optional certificate must still be good", async () => {
  const { urls, managementUrl } = await start("--nodes", "2", "--tls-client-cert", "optional");
  const files = filesIn(folder);
  const connect = (options: object) => amqp.connect(urls[1]!, { ca: files["ca.pem"], ...options });
  const external = { credentials: amqp.credentials.external() };
  await (await connect({})).close();
  await expect(connect(external)).rejects.toThrow("ACCESS_REFUSED");
  await expect(connect({ cert: files["stranger.pem"], key: files["client.key"] })).rejects.toThrow();

  const connection = await connect({ ...external, cert: files["client.pem"], key: files["client.key"] });
  const listed = await fetch(`${managementUrl}/api/connections`, {
    headers: { authorization: `Basic ${btoa("guest:guest")}` },
  });
  expect(await listed.json()).toMatchObject([
    {
      node: "rabbit@node2",
      user: "CN=billing,O=Shop",
      ssl: true,
      auth_mechanism: "EXTERNAL",
      peer_cert_issuer: "CN=ca",
    },
  ]);
  await connection.close();
});

test.each([
  [["--tls-key", at("server.key")], "Give it with --tls-cert"],
  [["--tls-cert", at("server.pem"), "--tls-key", at("ca.key")], "key values mismatch"],
  [[...SERVER, "--tls-ca", at("missing.pem")], "for --tls-ca: ENOENT"],
])("options that cannot work are refused (%#)", async (options, cause) => {
  expect(await spawnBroker(options).ended).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) });
});
