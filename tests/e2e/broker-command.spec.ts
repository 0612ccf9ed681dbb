import { test as base, expect } from "@playwright/test";
import amqp from "amqplib";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { startBrokerProcess } from "../admin/broker-process";
import { call } from "../admin/call";

const test = base.extend<{ start: typeof startBrokerProcess }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright requires the first parameter to be a pattern.
  async start({}, provide) {
    const brokers: Awaited<ReturnType<typeof startBrokerProcess>>[] = [];
    await provide(async (...args) => {
      brokers.push(await startBrokerProcess(...args));
      return brokers.at(-1)!;
    });
    await Promise.all(brokers.map((broker) => broker.stop()));
  },
});

test("the page shows what came before it, follows a native program, and finds a new broker", async ({
  page,
  start,
}) => {
  const broker = await start();
  const connection = await amqp.connect(broker.url);
  const channel = await connection.createChannel();
  await channel.assertQueue("earlier");
  await page.goto(broker.managementUrl);
  await expect(page.getByText("earlier", { exact: true }).first()).toBeVisible();
  await channel.assertQueue("later");
  await expect(page.getByText("later", { exact: true }).first()).toBeVisible();
  await connection.close();

  await broker.stop();
  await expect(page.getByText("Offline.")).toBeVisible();
  await call(await start(["--ui-port", String(broker.uiPort)]), 'PUT /queues/%2F/afresh {"durable":true}');
  await expect(page.getByText("afresh", { exact: true }).first()).toBeVisible();
  await expect(page.getByText("earlier", { exact: true })).toHaveCount(0);
});

test("with --host, the browser's login opens the page and its feed", async ({ browser, start }) => {
  const broker = await start(["--host", "127.0.0.1"]);
  await call(broker, 'PUT /queues/%2F/private {"durable":true}');
  const page = await browser.newPage({ httpCredentials: { username: "guest", password: "guest" } });
  await page.goto(broker.managementUrl);
  await expect(page.getByText("private", { exact: true }).first()).toBeVisible();
  await page.close();
});

test("with a password of one's own, the page and its feed ask for it", async ({ browser, request, start }) => {
  const broker = await start([], { RABBITMQ_DEFAULT_USER: "ana", RABBITMQ_DEFAULT_PASS: "secret" });
  expect((await request.get(broker.managementUrl)).status()).toBe(401);
  expect((await request.post(`${broker.managementUrl}/feed`, { data: { type: "restart" } })).status()).toBe(401);
  const page = await browser.newPage({ httpCredentials: { username: "ana", password: "secret" } });
  await page.goto(broker.managementUrl);
  await expect(page.getByText("Connected")).toBeVisible();
  await page.close();
});

test("another site can neither read, change nor frame the broker", async ({ page, start }) => {
  const broker = await start();
  await call(broker, 'PUT /queues/%2F/fragile {"durable":false}');
  const html = `<iframe src="${broker.managementUrl}/"></iframe>`;
  const site = createServer((_request, response) => response.setHeader("content-type", "text/html").end(html));
  await once(site.listen(0, "127.0.0.1"), "listening");
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
  site.close();

  const outcomes = await page.evaluate(async (url) => {
    const authorization = `Basic ${btoa("guest:guest")}`;
    const attempts = await Promise.allSettled([
      fetch(`${url}/feed`),
      fetch(`${url}/api/queues/%2F/fragile`, { method: "DELETE", headers: { authorization } }),
      fetch(`${url}/feed`, { method: "POST", mode: "no-cors", body: '{"type":"restart"}' }),
    ]);
    return attempts.map(({ status }) => status);
  }, broker.managementUrl);
  expect(outcomes).toEqual(["rejected", "rejected", "rejected"]);
  expect((await call(broker, "GET /queues/%2F/fragile")).status).toBe(200);
  expect(await page.frames()[1]!.title()).not.toBe("Warren broker");
});
