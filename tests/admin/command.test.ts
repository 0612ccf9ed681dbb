import amqp from "amqplib";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { request, type IncomingMessage } from "node:http";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { MAX_REQUEST_BYTES } from "../../sandbox/admin/management";
import { spawnBroker, startBrokerProcess } from "./broker-process";
import { call } from "./call";

type Running = Awaited<ReturnType<typeof startBrokerProcess>>;
const basic = (login: string) => ({ authorization: `Basic ${btoa(login)}` });
const JSON_TYPE = { "content-type": "application/json" };

/** Unlike `fetch`, this sends any header, as a browser on another site would. */
async function ask({ uiPort }: Running, line: string, headers: Record<string, string> = {}, body?: string) {
  const [method, address] = line.split(" ");
  const sent = request({ host: "127.0.0.1", port: uiPort, method, path: address, headers }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  sent.on("error", () => {}).destroy();
  return response;
}

async function started(...args: Parameters<typeof startBrokerProcess>) {
  const broker = await startBrokerProcess(...args);
  onTestFinished(async () => {
    await broker.stop();
  });
  return broker;
}

describe("by default", () => {
  let broker: Running;
  beforeAll(async () => {
    broker = await startBrokerProcess();
  });
  afterAll(() => broker.stop());

  test("it says where it is, and that it keeps nothing", async () => {
    expect(broker.output.stdout).toContain(`amqp://localhost:${broker.port}`);
    await expect.poll(() => broker.output.stderr).toContain("keeps nothing on disk");
  });

  test("what a client publishes, the API reads", async () => {
    const connection = await amqp.connect(`amqp://localhost:${broker.port}`);
    const channel = await connection.createConfirmChannel();
    await channel.assertQueue("big");
    const body = Buffer.alloc(1_000_000, 0xff);
    channel.sendToQueue("big", body);
    await channel.waitForConfirms();
    await connection.close();
    const { json } = await call(
      broker,
      'POST /queues/%2F/big/get {"count":1,"ackmode":"ack_requeue_false","encoding":"auto"}',
    );
    expect(json[0].payload === body.toString("base64")).toBe(true);
    expect((await ask(broker, "GET /api/overview")).headers["www-authenticate"]).toContain("Basic");
  });

  test.each([
    ["another origin", { origin: "https://elsewhere.example" }],
    ["another port of this machine", { origin: "http://127.0.0.1:1" }],
    ["a sandboxed frame", { origin: "null" }],
    ["an image or script tag", { "sec-fetch-site": "cross-site" }],
    ["a frame", { "sec-fetch-site": "same-site", "sec-fetch-dest": "iframe" }],
    ["a rebound name", { host: "elsewhere.example" }],
    ["a name that only begins like ours", { host: "localhost.elsewhere.example" }],
    ["a name that only begins like an address", { host: "127.0.0.1.elsewhere.example" }],
  ])("%s can neither read nor change it", async (_name, headers) => {
    const all = { ...basic("guest:guest"), ...JSON_TYPE, ...headers };
    for (const line of ["GET /", "GET /feed", "GET /api/queues", "PUT /api/queues/%2F/planted", "POST /feed"]) {
      expect((await ask(broker, line, all)).statusCode, line).toBe(403);
    }
    expect((await call(broker, "GET /queues/%2F/planted")).status).toBe(404);
  });

  test("a link from another site opens the page, which cannot be framed", async () => {
    const page = await ask(broker, "GET /", { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" });
    expect(page.statusCode).toBe(200);
    expect(page.headers["content-security-policy"]).toContain("frame-ancestors 'none'");
  });

  test("bad requests are refused, and it lives on", async () => {
    const status = async (...args: [string, Record<string, string>, string?]) =>
      (await ask(broker, ...args)).statusCode;
    const login = basic("guest:guest");
    expect(await status("POST /feed", { "content-type": "text/plain" }, '{"type":"restart"}')).toBe(415);
    expect(await status("POST /feed", JSON_TYPE, '{"type":"cut"}')).toBe(400);
    expect(await status("GET /api/queues/%zz", login)).toBe(400);
    expect(await status("PUT /api/queues/%2F/q", login, " ".repeat(MAX_REQUEST_BYTES + 1))).toBe(400);
    expect(await status("GET /api/overview", login)).toBe(200);
  });
});

test("with --host, the page and its feed need an administrator", async () => {
  const broker = await started(["--host", "127.0.0.1"], { RABBITMQ_DEFAULT_USER: "ana", RABBITMQ_DEFAULT_PASS: "a:b" });
  await call(broker, 'PUT /users/bo {"password":"p","tags":"management"}', "ana:a:b");
  for (const line of ["GET /", "GET /feed", "POST /feed"]) {
    for (const headers of [{}, basic("guest:guest"), basic("bo:p")]) {
      expect((await ask(broker, line, headers)).statusCode, line).toBe(401);
    }
  }
  expect((await ask(broker, "GET /feed", basic("ana:a:b"))).statusCode).toBe(200);
  expect((await ask(broker, "GET /feed", { ...basic("ana:a:b"), host: "elsewhere.example" })).statusCode).toBe(403);
});

test.each(["--port", "--ui-port"])("a port in use is named, with %s", async (option) => {
  const squatter = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const { port } = squatter.address() as AddressInfo;
  const { exitCode, stdout, stderr } = await spawnBroker([option, String(port)]).ended;
  expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: "" });
  expect(stderr).toMatch(new RegExp(`^warren: port ${port} is in use.* ${option}\\.\n$`));
});

test("--definitions loads a file, or names its fault", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), "warren-broker-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, "definitions.json");
  writeFileSync(file, '{"queues":[{"vhost":"/"}]}');
  expect((await spawnBroker(["--definitions", file]).ended).stderr).toContain("queues[0].name is missing");
  writeFileSync(file, '{"queues":[{"vhost":"/","name":"jobs"}]}');
  expect((await call(await started(["--definitions", file]), "GET /queues/%2F/jobs")).status).toBe(200);
});

test("when it is stopped, clients are told why", async () => {
  const broker = await started();
  const connection = await amqp.connect(broker.url);
  const closed = new Promise((resolve) => connection.on("error", () => {}).on("close", resolve));
  expect((await broker.stop()).exitCode).toBe(0);
  expect(String(await closed)).toContain("CONNECTION_FORCED");
});
