import { expect, test as base } from "@playwright/test";
import amqp from "amqplib";
import { startBrokerProcess } from "../admin/broker-process";
import { expectAccessible } from "./fixtures";
import { Workbench } from "./workbench";

const test = base.extend<{ broker: Awaited<ReturnType<typeof startBrokerProcess>> }>({
  broker: async ({ page }, provide) => {
    const broker = await startBrokerProcess();
    await page.goto(broker.managementUrl);
    await provide(broker);
    await broker.stop();
  },
});

test("a native client appears on the page, which can cut it off and restart the broker", async ({ page, broker }) => {
  const view = new Workbench(page);
  await expect(page.getByText("No exchanges or queues yet")).toBeVisible();
  await expectAccessible(page);

  const connection = await amqp.connect(broker.url, { clientProperties: { connection_name: "billing" } });
  const lost = new Promise((resolve) => connection.on("error", resolve));
  const channel = await connection.createChannel();
  await channel.assertQueue("invoices");
  await channel.prefetch(1);
  await channel.consume("invoices", () => {});
  for (const body of ["kept", "lost", "lost too"])
    channel.sendToQueue("invoices", Buffer.from(body), { persistent: body === "kept" });
  await expect(view.count("invoices", "ready")).toHaveText("2");

  // A page that opens late is told what the queue holds, and makes up no sender for it.
  await page.reload();
  await expect(page.locator('[data-consumer="billing"]')).toContainText("holds 1 unacked");
  await expect(page.locator('[data-queue="invoices"] [data-message]')).toHaveText(["2", "3"]);
  await expect(page.locator("[data-producer]")).toHaveCount(0);

  await view.button("Inspect consumer billing").click();
  await expect(view.button("Kill process")).toBeHidden();
  await view.button("Cut connection").click();
  await lost;
  await expect(view.count("invoices", "ready")).toHaveText("3");
  await view.button("Restart the broker").click();
  await expect(view.count("invoices", "ready")).toHaveText("1");

  await broker.stop();
  await expect(page.getByText("Offline.")).toBeVisible();
  await view.button("Restart the broker").click();
  await expect(page.getByText("warren broker does not answer")).toBeVisible();
});

test("a topology is built, used, exported and imported by hand", async ({ page, broker }) => {
  const view = new Workbench(page);
  async function submit(opener: string, fields: Record<string, string>, submitter: string) {
    await view.button(opener).click();
    for (const [label, value] of Object.entries(fields)) {
      const field = view.dialog.getByLabel(label, { exact: true });
      if (await field.evaluate((element) => element.tagName === "SELECT")) await field.selectOption(value);
      else await field.fill(value);
    }
    await view.dialog.getByRole("button", { name: submitter, exact: true }).click();
  }

  await submit("New exchange", { Name: "amq.mine" }, "Add exchange");
  await expect(view.dialog.getByRole("alert")).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await submit("New exchange", { Name: "docs/all", Type: "headers" }, "Add exchange");
  await submit("New queue", { Name: "pdf ü?", "Max length": "5" }, "Add queue");
  await expect(page.locator('[data-queue="pdf ü?"]')).toContainText("max 5");
  await submit("New binding", { Arguments: "x-match = any\nformat = pdf" }, "Bind");
  await submit(
    "Publish a message",
    {
      Payload: "report",
      Headers: "format: pdf\nv = 1.10",
      Properties: "message_id = 12345678901234567890\ntype = 1e3",
    },
    "Publish message",
  );
  await expect(view.count("pdf ü?", "ready")).toHaveText("1");
  const refusals: [string, Record<string, string>, string, string][] = [
    ["New queue", { Name: "pdf ü?", "Max length": "5" }, "Add queue", "That queue is there already"],
    ["New binding", { Arguments: "x-match = any\nformat = pdf" }, "Bind", "That binding is there already"],
    ["Publish a message", { Properties: "priority = high" }, "Publish message", "priority must be a whole number"],
  ];
  for (const [opener, fields, submitter, reason] of refusals) {
    await submit(opener, fields, submitter);
    await expect(view.dialog.getByRole("alert")).toContainText(reason);
    await page.keyboard.press("Escape");
  }
  await submit("Publish a message", { Headers: "format: zip" }, "Publish message");
  await expect(page.getByText("Message published, but not routed.")).toBeVisible();

  await view.tab("Dashboard").click();
  await submit("Get messages", {}, "Get message(s)");
  for (const typed of ["report", "12345678901234567890", "1.10", "1e3"]) await expect(view.dialog).toContainText(typed);
  await page.keyboard.press("Escape");
  await view.button("Purge").click();
  await expect(page.getByRole("table", { name: "Queues" }).getByRole("cell").nth(3)).toHaveText("0");
  await view.tab("Picture").click();

  await view.button("Definitions").click();
  const { buffer } = await view.download(() => view.button("Export").click());
  await view.button("format=pdf").click();
  await view.button("Unbind").click();
  await expect(view.button("format=pdf")).toBeHidden();
  await view.tab("Log").click();
  await expect(page.getByText(/pdf ü\? was unbound from docs\/all/).first()).toBeVisible();
  await view.tab("Picture").click();

  async function importFile(content: string) {
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "saved.json", mimeType: "application/json", buffer: Buffer.from(content) });
  }
  await view.button("Definitions").click();
  await importFile("{ not json");
  await expect(view.dialog.getByRole("alert")).toContainText("JSON");
  await importFile('{ "queues": [{ "vhost": "/", "name": "pdf ü?", "durable": true }] }');
  await expect(view.dialog.getByRole("alert")).toContainText("nothing changed");
  await importFile(`\uFEFF${buffer.toString().replaceAll("\n", "\r\n")}`);
  await expect(view.button("format=pdf")).toBeVisible();

  await view.button("Definitions").click();
  await importFile(
    JSON.stringify({ vhosts: [{ name: "shop" }], queues: [{ vhost: "shop", name: "carts", durable: true }] }),
  );
  await expect(view.count("carts", "ready")).toBeVisible();
  await page.getByLabel("Virtual host").selectOption("/");
  await expect(view.count("carts", "ready")).toBeHidden();
  expect(broker.output.stderr).not.toContain("Error");
});

test("a queue with messages is deleted only after a question, and an internal exchange offers no Publish", async ({
  page,
  broker,
}) => {
  const view = new Workbench(page);
  const connection = await amqp.connect(broker.url);
  const channel = await connection.createConfirmChannel();
  await channel.assertExchange("inner", "fanout", { internal: true });
  await channel.assertQueue("full");
  await channel.bindQueue("full", "inner", "");
  channel.sendToQueue("full", Buffer.from("x"));
  await channel.waitForConfirms();
  await connection.close();

  await page.getByRole("button", { name: /^Inspect .*exchange inner/ }).click();
  await expect(view.button("Bind")).toBeVisible();
  await expect(view.button("Publish")).toBeHidden();
  await page.getByRole("button", { name: /^Inspect queue full/ }).click();
  await view.button("Delete").click();
  await expect(view.dialog).toContainText("It holds 1 message");
  await view.button("Keep it").click();
  await expect(view.count("full", "ready")).toHaveText("1");
  await view.button("Delete").click();
  await view.button("Delete queue").click();
  await expect(view.count("full", "ready")).toBeHidden();
});

test("under more load than its log can tell, the page shows rates and ends on exact counts", async ({
  page,
  broker,
}) => {
  await expect(page.getByText("Connected")).toBeVisible();
  const connection = await amqp.connect(broker.url);
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue("flood");
  let sent = 0;
  while (!(await page.locator("[data-rate]", { hasText: "in" }).isVisible())) {
    for (let n = 0; n < 2_000; n++, sent++) channel.sendToQueue("flood", Buffer.from("x"));
    await channel.waitForConfirms();
  }
  await connection.close();
  await expect(new Workbench(page).count("flood", "ready")).toHaveText(String(sent));
  await expect(page.locator("[data-producer]")).toContainText(`sent ${sent.toLocaleString("en")}`);
});

test("a large topology stays legible, and can be panned, zoomed, fitted and searched", async ({ page, broker }) => {
  const view = new Workbench(page);
  const connection = await amqp.connect(broker.url, { noDelay: true });
  const channel = await connection.createChannel();
  for (let n = 0; n < 210; n++) {
    await channel.assertQueue(`queue-${n}`);
    await channel.bindQueue(`queue-${n}`, "amq.topic", `key.${n}`);
  }
  await connection.close();
  await page.reload();
  await expect(page.getByText("Too much to draw")).toBeVisible();

  const picture = page.getByRole("figure", { name: /^Picture of/ });
  const rowHeight = async () => (await page.locator('[data-queue="queue-0"]').boundingBox())!.height;
  await expect.poll(rowHeight).toBeCloseTo(23.4, 0);
  await page.mouse.move(20, 600);
  await page.mouse.down();
  await page.mouse.move(20, 300, { steps: 3 });
  await page.mouse.up();
  expect(await picture.evaluate((element) => element.scrollTop)).toBe(300);

  await view.button("Zoom in").click();
  await expect.poll(rowHeight).toBeGreaterThan(28);
  await view.button("Fit the picture").click();
  await expect(page.locator('[data-queue="queue-0"]')).toBeInViewport();
  await expect(page.locator('[data-queue="queue-199"]')).toBeInViewport();

  await page.getByRole("searchbox").fill("QUEUE-209");
  await expect(page.locator("[data-queue]")).toHaveCount(1);
  await expect(view.button("key.209")).toBeVisible();
  await expectAccessible(page);
});
